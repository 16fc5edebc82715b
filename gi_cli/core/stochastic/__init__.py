"""Probabilistic automata: their arrays, smoothed prediction, and the tests that tell their states apart."""
