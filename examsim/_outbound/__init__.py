"""Talking to other servers: which may be trusted, and for how long and how much."""
