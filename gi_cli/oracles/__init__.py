"""Membership oracles: a model, a Python function or a command, behind one cached and counted question."""

from gi_cli.oracles.oracle import Oracle, OracleSource, QueryLimit, every_word, open_oracle
from gi_cli.oracles.sources import Command, PythonFunction

__all__ = ["Command", "Oracle", "OracleSource", "PythonFunction", "QueryLimit", "every_word", "open_oracle"]
