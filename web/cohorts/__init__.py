"""Saving and loading cohorts, leakage groups, and the contamination check."""
