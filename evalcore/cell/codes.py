"""What the operator sees in place of a policy.

Codes follow from the commitment, which is public, and so say nothing of the assignment. They
differ from key to key, so a sheet from the wrong key shows itself at the first trial.
"""

from collections.abc import Iterable
from itertools import count

from evalcore.seeded import draw

# No vowels, so no words or dates; nothing that is misread from across a room.
_LETTERS = "BCDFGHJKLMNPRTVWX"
_DIGITS = "2345679"
_EITHER = _LETTERS + _DIGITS
ALIAS = (_LETTERS, _DIGITS, _LETTERS)
CODE = (*ALIAS, "-", _EITHER, _EITHER, _EITHER)
SHAPE = f"[{_LETTERS}][{_DIGITS}][{_LETTERS}](?:[-_ ]?[{_EITHER}]{{3}})?"
"""A pattern for an alias or a code as people write it."""


class Codes:
    """Gives out codes that differ from each other and from the policies' names."""

    def __init__(self, commitment: str, policies: Iterable[str]) -> None:
        self._commitment = commitment
        self._taken = {policy.upper() for policy in policies}

    def new(self, name: str, pattern: tuple[str, ...]) -> str:
        """The code for `name`, with one character from each part of `pattern`."""
        for attempt in count():
            noise = draw(self._commitment, f"code {attempt}", name)
            parts = pattern + (_EITHER,) * (attempt // 8)
            code = "".join([part[n % len(part)] for part, n in zip(parts, noise, strict=False)])
            if code not in self._taken:
                break
        self._taken.add(code)
        return code

    def aliases(self, size: int) -> list[str]:
        """Aliases are called out all day, so they share no character while there are enough."""
        found: list[str] = []
        for place in range(size):
            used = dict.fromkeys(map(ord, "".join(found)))
            found.append(self.new(str(place), tuple(p.translate(used) or p for p in ALIAS)))
        return found
