"""The learners, one module a paper. `registry` lists them, and `entry` says what a learner is."""
