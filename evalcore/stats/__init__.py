"""Intervals and tests, on `math` alone. An empty denominator gives `None`."""
