gi: 1
kind: factors
tokens: chars
learned: {algorithm: tsl, samples: 2, parameters: {n: 2}}
relation: substring
n: 2
symbols: ["a", "b", "c"]
tier: ["a", "c"]
factors:
  - ["", "a"]
  - ["a", "c"]
  - ["c", ""]
