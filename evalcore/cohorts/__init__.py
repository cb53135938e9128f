"""Held-out cohorts, and the check that a training release does not contain them."""
