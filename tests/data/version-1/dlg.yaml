gi: 1
kind: dlg
tokens: chars
learned: {algorithm: dlg, samples: 3, parameters: {close: false}, queries: 281}
contexts:
  0: ["", ""]
  1: ["", "b"]
  2: ["a", ""]
  3: ["aab", ""]
  4: ["", "bb"]
  5: ["a", "b"]
  6: ["aa", ""]
  7: ["", "abb"]
strings:
  - ["", [5]]
  - ["a", [1, 7]]
  - ["b", [2, 3]]
  - ["ab", [0, 5]]
  - ["abb", [2]]
  - ["aab", [1]]
  - ["aa", [4]]
  - ["bb", [6]]
  - ["abbb", [6]]
  - ["aaab", [4]]
products:
  - ["aabb", [0, 5]]
  - ["aaabb", [1]]
  - ["aabbb", [2]]
  - ["aaabbb", [0, 5]]
