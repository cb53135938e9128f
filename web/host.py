"""What only the browser has: its clock, randomness, files and clipboard."""

import secrets
from datetime import datetime
from typing import Any

from js import browser
from pyodide.ffi import JsException, to_js
from pyscript import window

from evalcore.errors import InputError, RefusedError
from evalcore.files import refuse_large
from evalcore.i18n import _


def now() -> str:
    """The local time, with its offset."""
    return datetime.now().astimezone().isoformat(timespec="seconds")


def new_id(prefix: str) -> str:
    """An id that no other laptop will make."""
    return f"{prefix}-{secrets.token_hex(8)}"


async def read_file(file: Any) -> bytes:
    """The content of a file that the user chose."""
    refuse_large(file.name, file.size)
    try:
        data: bytes = (await file.arrayBuffer()).to_bytes()
    except JsException:
        message = _("%(name)s cannot be read. Is it a folder, or has it moved?", name=file.name)
        raise InputError(message) from None
    return data


def download(name: str, data: bytes) -> None:
    """Hand a file to the browser. Whether it was saved cannot be known."""
    browser.dom.download(name, to_js(data))


async def copy(text: str) -> None:
    """Put text on the clipboard."""
    try:
        await window.navigator.clipboard.writeText(text)
    except (JsException, AttributeError):
        raise RefusedError(_("This browser does not allow copying from the page.")) from None


async def setting(key: str) -> Any:
    """A stored setting, or `None`. The page works without its settings."""
    try:
        return await browser.storage.setting(key)
    except JsException:
        return None


async def put_setting(key: str, value: Any) -> None:
    """Store a setting, if the browser allows it."""
    try:
        await browser.storage.putSetting(key, value)
    except JsException:
        return
