"""What every draw respects: a scenario stays whole, and a form holds one of each family."""
