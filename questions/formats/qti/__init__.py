"""QTI 1.2, 2.x and 3.0, as one XML file or as a package with its images.

Options are shuffled, and capitals matter, only where the file says so. Part credit, unequal
weights and "contains" matching are reported, and an answer that is a pattern makes a draft.
"""

from questions.formats.qti.package import (
    read_file,
    read_package,
    recognises_file,
    recognises_package,
)

__all__ = ["read_file", "read_package", "recognises_file", "recognises_package"]
