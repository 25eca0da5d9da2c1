"""Watching an assignment while it is sat, and messages to those who sit it."""
