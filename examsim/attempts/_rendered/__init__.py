"""The HTML of an attempt's questions, kept in memory. The room's holds no key or feedback."""
