"""The harness of an agent run, and the reviews behind its scorecard."""
