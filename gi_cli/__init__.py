"""Grammatical inference: learn automata, grammars and concept lattices from examples."""

__version__ = "0.1.0"
