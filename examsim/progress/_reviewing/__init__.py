"""What a review adds to its questions: notes, problem reports, and keys that it gives away."""
