"""A record over time: its history, merged copies, and keeping it in a file."""
