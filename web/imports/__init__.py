"""Bringing in sheets and logs, with a preview before anything changes."""
