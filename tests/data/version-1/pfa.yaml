gi: 1
kind: pfa
tokens: chars
learned: {algorithm: alergia, samples: 1008, parameters: {min_count: 5, alpha: 0.05}}
start: 0
final: {2: 1.0}
transitions:
  0: {"a": {1: 1.0}}
  1: {"b": {1: 0.475}, "c": {2: 0.525}}
smoothing: 0.001
visits: {0: 1008, 1: 1920, 2: 1008}
