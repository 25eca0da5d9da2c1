"""A class's assistants, and what an instructor may do to a student's account."""
