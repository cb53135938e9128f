"""Addresses within the page: `#/<draft>/<screen>?<query>`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from urllib.parse import parse_qs, urlencode

Params = Mapping[str, str | int | Sequence[str] | None]


@dataclass(frozen=True)
class Route:
    """Where the user is. A screen of a feature has a dotted name, such as `history.log`."""

    draft: str = ""
    screen: str = "records"
    query: dict[str, list[str]] = field(default_factory=dict)

    @classmethod
    def parse(cls, address: str) -> "Route":
        """The route that an address names."""
        path, _mark, query = address.removeprefix("#").removeprefix("/").partition("?")
        draft, _slash, screen = path.partition("/")
        return cls(draft, screen or "records", parse_qs(query, keep_blank_values=True))

    def get(self, name: str, default: str = "") -> str:
        """One value of the query."""
        return self.query.get(name, [default])[0]

    def number(self, name: str) -> int:
        """A whole number of the query, or 0."""
        text = self.get(name)
        return int(text) if text.isdecimal() and len(text) < 10 else 0


def address(draft: str, screen: str, params: Params) -> str:
    """The address of a screen. A parameter that is `None` is left out."""
    query = urlencode({k: v for k, v in params.items() if v is not None}, doseq=True)
    return f"#/{draft}/{screen}" + (f"?{query}" if query else "")
