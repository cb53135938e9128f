"""Long lists, a page at a time."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from web.app import App

T = TypeVar("T")


@dataclass(frozen=True)
class Page(Generic[T]):
    """What the `pager` macro draws. `items` pairs each item with its place in the whole list."""

    items: list[tuple[int, T]]
    total: int
    previous: str
    next: str


def paged(
    app: App, items: Sequence[T], size: int, key: str = "from", at: int | None = None
) -> Page[T]:
    """The page that the address asks for under `key`, or the one that holds the place `at`."""
    wanted = app.route.number(key) if at is None else at
    start = min(wanted, max(len(items) - 1, 0)) // size * size

    def link(to: int) -> str:
        query = app.route.query | {key: [str(to)], "focus": []}
        return app.href(app.route.screen, query) if 0 <= to < len(items) else ""

    shown = list(enumerate(items[start : start + size], start))
    return Page(shown, len(items), link(start - size), link(start + size))
