"""Per-call timings of a latency trace."""

from evalcore.record.base import Model


class Latency(Model):
    """How long each call took, and under which conditions."""
