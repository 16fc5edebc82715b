gi: 1
kind: classed
tokens: words
learned: {algorithm: ngram, samples: 2, parameters: {n: 2}}
model:
  kind: factors
  relation: substring
  n: 2
  factors:
    - ["", "[the]"]
    - ["[barks]", ""]
    - ["[dog]", "[barks]"]
    - ["[old]", "[dog]"]
    - ["[the]", "[dog]"]
    - ["[the]", "[old]"]
classes:
  "[barks]": {"barks": 9, "sleeps": 6}
  "[dog]": {"dog": 9, "cat": 6}
  "[the]": {"the": 9, "a": 6}
  "[old]": {"old": 3}
