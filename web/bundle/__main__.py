"""`python -m web.bundle [PATH...]` builds the page into the package, and to each path."""

import sys
from pathlib import Path

from web.bundle import page
from web.bundle.workspace import ROOT, write_atomically

if __name__ == "__main__":
    content = page.build()
    write_atomically(ROOT / "evalcore" / "page.html", content)
    for path in sys.argv[1:]:
        write_atomically(Path(path), content)
        print(f"Built {path} ({len(content) / 1e6:.1f} MB)")
