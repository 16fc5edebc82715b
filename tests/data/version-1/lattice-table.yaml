gi: 1
kind: lattice
tokens: chars
learned: {algorithm: lattice, samples: 0, parameters: {close: false, lexical: false, min_support: 1}}
attributes: ["cat", "cats"]
objects:
  "the": ["cat", "cats"]
  "a": ["cat"]
  "those": ["cats"]
concepts: |  # each concept, the concepts just above it, and its labels in the Hasse diagram
  0: 1 2 | objects "the"
  1: 3 | objects "a" | attributes "cat"
  2: 3 | objects "those" | attributes "cats"
  3:
