"""Released names, which now live in `_raw_sql`."""

from examsim._raw_sql import columns, select

__all__ = ["columns", "select"]
