gi: 1
kind: cfg
tokens: exact
learned: {algorithm: program, samples: 2, precision: 1.0, queries: 643}
start: input
rules: |
  input -> "a" digit_list "c"
  digit_list -> {"0".."9"}
  digit_list -> digit_list {"0".."9"}
