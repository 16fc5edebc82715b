gi: 1
kind: factor-sets
tokens: chars
learned: {algorithm: lt, samples: 1008, parameters: {n: 2}}
n: 2
factors:
  - ["", "a"]
  - ["a", "b"]
  - ["a", "c"]
  - ["b", "b"]
  - ["b", "c"]
  - ["c", ""]
sets:
  - [0, 1, 3, 4, 5]
  - [0, 1, 4, 5]
  - [0, 2, 5]
