"""Between terms: copying, archiving and deleting a class, and leaving one."""
