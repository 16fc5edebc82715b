gi: 1
kind: factors
tokens: chars
learned: {algorithm: sp, samples: 1008, parameters: {n: 2}}
relation: subsequence
n: 2
factors:
  - ["a"]
  - ["b"]
  - ["c"]
  - ["a", "b"]
  - ["a", "c"]
  - ["b", "b"]
  - ["b", "c"]
