"""The Importance page: which inputs matter to a learner, and how its prediction depends on one of them."""
