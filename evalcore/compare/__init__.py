"""Which policy is better: what differs, the tests, the watched comparison and the planner."""
