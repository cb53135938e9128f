"""The Wilson interval, which every share needs. It imports little, to keep start-up short."""

from math import sqrt

Interval = tuple[float, float]

Z95 = 1.959963984540054


def wilson(count: float, total: int, z: float = Z95) -> Interval | None:
    """The score interval for a share.

    >>> [round(end, 3) for end in wilson(3, 5)]
    [0.231, 0.882]
    """
    if total == 0:
        return None
    centre = (count + z * z / 2) / (total + z * z)
    half = z * sqrt(count * (total - count) / total + z * z / 4) / (total + z * z)
    return 0.0 if count == 0 else centre - half, 1.0 if count == total else centre + half
