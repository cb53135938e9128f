"""Python starts from memory saved by the build. This renews what must not be the build's."""

import random
import time


def refresh() -> None:
    """Give this start its own randomness, and the time zone of this computer."""
    random.seed()
    year = time.localtime().tm_year
    seasons = [time.localtime(time.mktime((year, month, 1, 0, 0, 0, 0, 0, -1))) for month in (1, 7)]
    winter, summer = sorted(seasons, key=lambda season: season.tm_gmtoff)
    vars(time).update(
        timezone=-winter.tm_gmtoff,
        altzone=-summer.tm_gmtoff,
        daylight=int(winter.tm_gmtoff != summer.tm_gmtoff),
        tzname=(winter.tm_zone, summer.tm_zone),
    )
