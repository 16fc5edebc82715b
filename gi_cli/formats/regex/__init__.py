"""Regular expressions in the syntax of Python's `re`. A pattern must match the whole text of a string."""

from gi_cli.formats.regex.reader import read
from gi_cli.formats.regex.writer import write

__all__ = ["read", "write"]
