"""Questions about models and learners."""
