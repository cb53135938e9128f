"""Runs in Pyodide: installs the wheels with micropip and compiles them with the standard library.

Writes library.zip (what can be imported from an archive), site/ (packages with compiled
extensions, which cannot) and pydantic-core.wasm.
"""

import importlib.util
import marshal
import sys
import sysconfig
import zipfile
from pathlib import Path

BUILD = Path("/build")
SITE = Path(sysconfig.get_path("purelib"))
LIBRARY = "/lib/python314.zip"

# Networks, terminals, processes and developers' tools, for which an offline page has no use.
UNUSED = (
    *("_pyrepl/", "ctypes/", "http/", "multiprocessing/", "unittest/", "wsgiref/", "xmlrpc/"),
    *("bdb.", "cProfile.", "doctest.", "ftplib.", "imaplib.", "mailbox.", "modulefinder."),
    *("optparse.", "pdb.", "pickletools.", "poplib.", "profile.", "pstats.", "pydoc.", "smtplib."),
    *("socketserver.", "trace.", "pydantic/v1/", "pydantic/mypy.", "tzdata/"),
    *("cmd.", "compileall.", "concurrent/futures/process.", "concurrent/interpreters/", "pty."),
    *("asyncio/windows_", "logging/config.", "logging/handlers.", "netrc.", "plistlib."),
    *("pyclbr.", "tabnanny.", "timeit.", "tracemalloc.", "wave.", "zipapp."),
)


def bytecode(source: bytes, path: str) -> bytes:
    """The content of a .pyc file. Only Pyodide reads its own docstrings."""
    optimize = 0 if "pyodide/" in path else 2
    code = compile(source, path, "exec", dont_inherit=True, optimize=optimize)
    return importlib.util.MAGIC_NUMBER + bytes(12) + marshal.dumps(code)


def compiled(files: dict[str, bytes], folder: str) -> dict[str, bytes]:
    """The files that ship, with each module as bytecode."""
    result = {}
    for name, content in files.items():
        if name.startswith(UNUSED) or name.endswith(("/", ".pyi", ".c", "py.typed")):
            continue
        if name.endswith(".py"):
            result[f"{name}c"] = bytecode(content, f"{folder}/{name}")
        elif ".dist-info/" not in name:
            result[name] = content
    return result


def read(folder: Path) -> dict[str, bytes]:
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {str(path.relative_to(folder)): path.read_bytes() for path in files}


async def main() -> None:
    (installer,) = BUILD.glob("wheels/micropip-*.whl")
    zipfile.ZipFile(installer).extractall("/installer")
    sys.path.append("/installer")
    import micropip

    wheels = [f"emfs:{wheel}" for wheel in BUILD.glob("wheels/*.whl") if wheel != installer]
    await micropip.install(wheels, deps=False)

    installed = read(SITE)
    native = tuple(name.split("/")[0] + "/" for name in installed if name.endswith(".so"))
    site = {name: installed.pop(name) for name in list(installed) if name.startswith(native)}
    site |= read(Path("/pyscript"))
    del site["pyscript.js"]

    # This one is linked before Python starts, so its file only has to exist.
    (core,) = (name for name in site if name.startswith("pydantic_core/") and name.endswith(".so"))
    (BUILD / "pydantic-core.wasm").write_bytes(site[core])
    site[core] = b""

    for name, content in compiled(site, str(SITE)).items():
        (BUILD / "site" / name).parent.mkdir(parents=True, exist_ok=True)
        (BUILD / "site" / name).write_bytes(content)
    with zipfile.ZipFile(LIBRARY) as source, zipfile.ZipFile(BUILD / "library.zip", "w") as target:
        standard = {name: source.read(name) for name in source.namelist()}
        for name, content in compiled(standard | installed, LIBRARY).items():
            target.writestr(zipfile.ZipInfo(name), content)
