"""Acting on the plan: today's work, and the calendar."""
