gi: 1
kind: classes
tokens: words
learned: {algorithm: classes, samples: 15, parameters: {clusters: 4}}
classes:
  "[barks]": {"barks": 9, "sleeps": 6}
  "[dog]": {"dog": 9, "cat": 6}
  "[the]": {"the": 9, "a": 6}
  "[old]": {"old": 3}
