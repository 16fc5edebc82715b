"""Which learner suits a sample: cross-validation, and the choice that `auto` makes from it."""
