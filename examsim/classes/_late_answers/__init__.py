"""Answers that reached the server after an assignment had ended."""
