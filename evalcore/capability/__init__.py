"""Capability figures: progress, time, help, failures and recovery, overall and by coverage cell."""
