"""From a student's log to their standing: the chance, the pace and the reviews that are due."""
