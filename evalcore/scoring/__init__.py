"""Two-stage scoring: a model labels the episodes, and people audit a sample of them blind."""
