"""Puts the parts together as one HTML file."""

import base64
import hashlib
import html
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import jinja2
import zstandard
from markupsafe import Markup

from web.bundle import application, catalogs, libraries, licences, node
from web.bundle.workspace import CACHE, NODE_MODULES, ROOT, fingerprint, scratch, write_atomically


def build() -> bytes:
    """The whole page."""
    translations = catalogs.compile_all()
    installed = libraries.prepare()
    with scratch() as work, ThreadPoolExecutor() as pool:
        scripts = pool.submit(node.run, "scripts.mjs", work)
        python = application.prepare(installed, work)
        scripts.result()
        # In the order in which the start needs them, since each is unpacked as soon as it is read.
        parts = {
            "pyscript": pool.submit(_embed_lasting, work / "pyscript.js"),
            "interpreter": pool.submit(_embed_lasting, NODE_MODULES / "pyodide/pyodide.asm.wasm"),
            "memory": pool.submit(_embed, python["memory"]),
            "pydantic-core": pool.submit(_embed_lasting, installed / "pydantic-core.wasm"),
            "library": pool.submit(_embed, python["library"]),
            "site": pool.submit(_embed, python["site"]),
        }
        boot = (work / "boot.js").read_text(encoding="utf-8")
        page = _shell().render(
            policy=_policy(boot),
            styles=styles(),
            translations=translations,
            boot=boot,
            parts={name: part.result() for name, part in parts.items()},
            licences=licences.collect(installed / "wheels", work / "bundled.json"),
        )
    return page.encode()


def styles() -> str:
    """The styles that the page shares with the report, then its own."""
    files = [*sorted(ROOT.glob("evalcore/templates/*.css")), *sorted(ROOT.glob("web/css/*.css"))]
    return "\n".join(file.read_text(encoding="utf-8") for file in files)


def _shell() -> jinja2.Template:
    loader = jinja2.FileSystemLoader(ROOT / "web")
    environment = jinja2.Environment(
        loader=loader, autoescape=True, undefined=jinja2.StrictUndefined, trim_blocks=True
    )
    environment.filters["text"] = lambda text: Markup(html.escape(text, quote=False))
    return environment.get_template("shell.html")


def _embed(content: bytes, level: int = 12) -> str:
    """For js/boot/decoder.js. With the browser's own gzip and base64 the page would pass 16 MB."""
    settings = zstandard.ZstdCompressionParameters.from_level(
        level, window_log=25, write_content_size=True, write_checksum=True
    )
    compressed = zstandard.ZstdCompressor(compression_params=settings).compress(content)
    return base64.b85encode(compressed).decode().replace("<", ".")


def _embed_lasting(file: Path) -> str:
    """A part that seldom changes is worth compressing slowly, once."""
    kept = CACHE / f"{file.name}-{fingerprint([file, Path(__file__)])}"
    if not kept.exists():
        write_atomically(kept, _embed(file.read_bytes(), level=19).encode())
    return kept.read_text()


def _policy(boot: str) -> str:
    """No source names a host, so nothing can be sent or fetched. No other inline script runs."""
    digest = base64.b64encode(hashlib.sha256(boot.encode()).digest()).decode()
    return (
        f"default-src 'none'; script-src 'sha256-{digest}' 'wasm-unsafe-eval' blob:; "
        "style-src 'unsafe-inline'; img-src blob: data:; media-src blob: data:; "
        "form-action 'none'; base-uri 'none'"
    )
