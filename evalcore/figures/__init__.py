"""Figures: each is defined once, with its label and its denominator."""
