gi: 1
kind: mcfg
tokens: chars
learned: {algorithm: mcfg, samples: 2, parameters: {dimension: 2, rank: 1, reduce: true}, classes: 32}
start: S
rules: |
  S(x1 "c") <- A(x1)
  S(x1 "b" x2) <- B(x1, x2)
  S("a" x1) <- C(x1)
  A("a" x1) <- D(x1)
  A(x1 "b" x2) <- E(x1, x2)
  B("a", "c")
  B(x1, x2 "c") <- E(x1, x2)
  B(x1 "a", x2) <- F(x1, x2)
  B("a" x1, x2) <- F(x1, x2)
  B(x1, "c" x2) <- E(x1, x2)
  C(x1 "c") <- D(x1)
  C(x1 "b" x2) <- F(x1, x2)
  D("b")
  D(x1 "b" x2) <- G(x1, x2)
  E(x1 "a", x2) <- G(x1, x2)
  E("a" x1, x2) <- G(x1, x2)
  E(x1 "a" "b", x2) <- B(x1, x2)
  F(x1, x2 "c") <- G(x1, x2)
  F(x1, "b" "c" x2) <- B(x1, x2)
  F(x1, "c" x2) <- G(x1, x2)
  G(x1, "b" x2) <- B(x1, x2)
  G("a", x1) <- C(x1)
  G(x1, "c") <- A(x1)
  G(x1 "b", x2) <- B(x1, x2)
