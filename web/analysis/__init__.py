"""Comparing policies: the analysis plan, the planner, the verdicts and the watched run."""
