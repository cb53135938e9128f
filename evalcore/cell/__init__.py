"""A day at the robot cell: the lock, the schedule, the blinding key and the trials."""
