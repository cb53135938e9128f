r"""Shuffles and samples that anyone can repeat from the seed, in any language.

Items are sorted by the SHA-256 of `"{seed}\n{purpose}\n{name}"` in UTF-8. `random` promises no
such thing across Python versions. An item's rank rests on its own name alone, so the order of
the input does not matter, and adding an item leaves the others in the order that they had.
"""

from collections.abc import Callable, Iterable
from hashlib import sha256
from typing import TypeVar

T = TypeVar("T")


def draw(seed: int | str, purpose: str, name: str) -> bytes:
    """32 random-looking bytes. `purpose` keeps different uses of one seed independent."""
    return sha256(f"{seed}\n{purpose}\n{name}".encode()).digest()


def shuffled(
    items: Iterable[T], seed: int | str, purpose: str, name: Callable[[T], str] = str
) -> list[T]:
    """The items in random order. `name` must tell them apart.

    >>> shuffled("abcde", 7, "example") == shuffled("edcba", 7, "example")
    True
    """
    return sorted(items, key=lambda item: draw(seed, purpose, name(item)))


def sample(
    items: Iterable[T], count: int, seed: int | str, purpose: str, name: Callable[[T], str] = str
) -> list[T]:
    """`count` items, or all if there are fewer. A larger sample begins with the smaller one."""
    return shuffled(items, seed, purpose, name)[:count]
