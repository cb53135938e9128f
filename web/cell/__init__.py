"""The locked plan in the page: the lock, the schedule, the key and the two-press screen."""
