"""A released name, which now lives in `examsim._files`."""

from examsim._files import written_atomically

__all__ = ["written_atomically"]
