"""The hot loops of word-class induction."""
