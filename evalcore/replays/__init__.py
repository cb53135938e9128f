"""Judged replays. The product prepares, records and sums them up; the team runs the agents."""
