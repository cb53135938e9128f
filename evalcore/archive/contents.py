"""What an archive holds."""

from collections.abc import Iterable
from contextvars import copy_context
from textwrap import fill
from typing import IO, Any
from zipfile import ZipFile

from evalcore.archive.packing import PAYLOAD, BagWriter
from evalcore.archive.unpacking import EPISODES, FIGURES, MANIFEST, Bag
from evalcore.checks.assessment import Assessment
from evalcore.errors import InputError
from evalcore.evidence.files import EvidenceFile
from evalcore.figures.summary import summary_of
from evalcore.i18n import _, language
from evalcore.record import Record
from evalcore.record.validation import parse_json, to_record
from evalcore.writers.formats import WRITERS, file_stem, json_bytes, json_schema
from evalcore.writers.summary import summary_json

EVIDENCE = "evidence/"


def figures_of(assessment: Assessment) -> dict[str, Any]:
    """The figures as an archive holds them: in English, so that any reader's compare equal."""

    def in_english() -> dict[str, Any]:
        language.set("en")
        return summary_json(summary_of(assessment))

    return copy_context().run(in_english)


def _readme() -> str:
    text = _(
        "This is an evalcore archive. Read data/report.html in any browser. To check every hash "
        "and figure, open the zip file in the evalcore page (data/evalcore.html, if it is here), "
        "or run `evalcore verify` on it."
    )
    return fill(text) + "\n"


def write_archive(
    file: IO[bytes],
    assessment: Assessment,
    *,
    page: bytes | None = None,
    evidence: Iterable[tuple[EvidenceFile, Iterable[bytes]]] = (),
) -> dict[str, str]:
    """Write an archive. Gives the SHA-256 of each evidence file as it went in, by path."""
    run = assessment.record.run
    with ZipFile(file, "w") as archive:
        bag = BagWriter(archive, file_stem(assessment.record))
        bag.add(MANIFEST, WRITERS[".json"](assessment))
        bag.add(EPISODES, WRITERS[".csv"](assessment))
        bag.add(FIGURES, json_bytes(figures_of(assessment)))
        bag.add("schema.json", json_bytes(json_schema()))
        bag.add("report.html", WRITERS[".html"](assessment))
        if page:
            bag.add("evalcore.html", page)
        hashes = {
            item.path: bag.stream(EVIDENCE + item.path, item.size, slices)
            for item, slices in evidence
        }
        info = {
            "Bag-Software-Agent": "evalcore",
            "External-Identifier": run.id,
            "External-Description": run.title,
            "Contact-Name": run.owner,
        }
        bag.finish(info, _readme())
    return hashes


def record_in(bag: Bag) -> Record:
    """The record of a bag that has been read, whatever its faults."""
    name = PAYLOAD + MANIFEST
    if name not in bag.contents:
        raise InputError(_("The archive's %(name)s is missing or damaged.", name=name))
    try:
        return to_record(parse_json(bag.contents[name].removeprefix(b"\xef\xbb\xbf")))
    except InputError as error:
        raise InputError(f"{name}: {error}") from None


def evidence_in(bag: Bag) -> dict[str, EvidenceFile]:
    """The evidence that a bag carries, by its name in the bag."""
    folder = PAYLOAD + EVIDENCE
    names = (name for name in bag.entries if name.startswith(folder))
    return {n: EvidenceFile(n.removeprefix(folder), bag.entries[n].file_size) for n in names}
