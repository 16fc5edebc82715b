# The 24 orders of a, b, c and d, in 14 binary rules. A context-free grammar needs a nonterminal for each subset.
# A means "has an a", and so on. L2 means "has two symbols". An empty list fits any string.
gi: 1
kind: cbfg
tokens: chars
start: S
lexicon:
  "a": [A, L1]
  "b": [B, L1]
  "c": [C, L1]
  "d": [D, L1]
rules:
  - [[L2], [L1], [L1]]
  - [[L3], [L2], [L1]]
  - [[A], [A], []]
  - [[A], [], [A]]
  - [[B], [B], []]
  - [[B], [], [B]]
  - [[C], [C], []]
  - [[C], [], [C]]
  - [[D], [D], []]
  - [[D], [], [D]]
  - [[S], [B, C, D, L3], [A, L1]]
  - [[S], [A, C, D, L3], [B, L1]]
  - [[S], [A, B, D, L3], [C, L1]]
  - [[S], [A, B, C, L3], [D, L1]]
