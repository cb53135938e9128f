"""The counting rules and the findings. `Assessment` applies them to a record."""
