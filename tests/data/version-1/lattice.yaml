gi: 1
kind: lattice
tokens: chars
learned: {algorithm: lattice, samples: 0, parameters: {close: false, lexical: false, min_support: 1}, queries: 0}
automaton:
  "start": 0
  "final": [0]
  "transitions":
    0: {"a": 1}
    1: {"b": 0}
contexts:
  0: ["", ""]
  1: ["", "a"]
  2: ["", "b"]
  3: ["a", ""]
  4: ["a", "b"]
strings:
  - ["", [0, 4]]
  - ["a", [2]]
  - ["b", [3]]
  - ["aa", []]
  - ["ab", [0]]
  - ["ba", [4]]
concepts: |  # each concept, the concepts just above it, and its labels in the Hasse diagram
  0: 1 2 3 | contexts "(ε, a)"
  1: 6 | strings "a" | contexts "(ε, b)"
  2: 6 | strings "b" | contexts "(a, ε)"
  3: 4 5 | strings "ε"
  4: 6 | strings "ab" | contexts "(ε, ε)"
  5: 6 | strings "ba" | contexts "(a, b)"
  6: | strings "aa"
