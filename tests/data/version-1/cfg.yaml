gi: 1
kind: cfg
tokens: chars
learned: {algorithm: subst, samples: 2, parameters: {reduce: true}, classes: 5}
start: S
rules: |
  S -> "c"
  S -> "a" S "b"
