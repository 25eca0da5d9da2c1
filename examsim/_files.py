"""Files that hold people's data or a secret: private from their first byte, and whole or absent."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


@contextmanager
def written_atomically(path: Path) -> Iterator[Path]:
    """Gives an empty file to fill. It takes the place of `path` only if all goes well."""
    descriptor, name = tempfile.mkstemp(dir=path.parent, prefix=".examsim-", suffix=".partial")
    os.close(descriptor)
    partial = Path(name)
    try:
        yield partial
        with partial.open("r+b") as file:
            os.fsync(file)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
