"""Importing a model's labels, auditing them blind, and settling disagreements."""
