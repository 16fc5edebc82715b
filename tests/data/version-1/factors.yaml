gi: 1
kind: factors
tokens: chars
learned: {algorithm: ngram, samples: 1008, parameters: {n: 2}}
relation: substring
n: 2
factors:
  - ["", "a"]
  - ["a", "b"]
  - ["a", "c"]
  - ["b", "b"]
  - ["b", "c"]
  - ["c", ""]
