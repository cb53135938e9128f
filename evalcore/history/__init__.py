"""Changes to a record, and what its history shows."""
