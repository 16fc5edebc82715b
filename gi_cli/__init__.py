"""Grammatical inference: learn automata, grammars and concept lattices from examples.

>>> import gi_cli
>>> gi_cli.learn("0rev", ["ac", "abc"]).accepts("abbc")
True
"""

__version__ = "0.1.0"

from gi_cli.api import (
    adjuncts,
    adjuncts_in,
    compare,
    evaluate,
    evidence,
    export,
    from_regex,
    import_model,
    learn,
    load,
    rank,
    score,
    table,
)
from gi_cli.errors import GiError
from gi_cli.models.base import Model

__all__ = [
    "GiError",
    "Model",
    "adjuncts",
    "adjuncts_in",
    "compare",
    "evaluate",
    "evidence",
    "export",
    "from_regex",
    "import_model",
    "learn",
    "load",
    "rank",
    "score",
    "table",
]
