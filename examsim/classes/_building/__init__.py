"""The paper builder: the draft, its editing, and what is no longer secret."""
