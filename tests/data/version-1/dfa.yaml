gi: 1
kind: dfa
tokens: chars
learned: {algorithm: 0rev, samples: 1008}
start: 0
final: [2]
transitions:
  0: {"a": 1}
  1: {"b": 1, "c": 2}
