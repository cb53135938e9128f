"""The scorecard of an agent run, and the reviews of the harness that feed it."""
