"""What a built paper is: its parts, and the questions that they come to."""
