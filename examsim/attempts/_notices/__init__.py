"""What a student is told afterwards: changes to a result, and replies to their reports."""
