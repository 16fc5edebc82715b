"""The red-blue merge engine: a hypothesis that folds in place, orders of merging, and the scores that they consult."""
