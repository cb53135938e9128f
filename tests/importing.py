"""Small files for the readers' tests, and the counts that they give."""

import json
from io import BytesIO

from evalcore import summarize
from evalcore.readers import read
from making import CASES

IMPORTS = CASES / "imports"


def counts(record):
    """Attempts, successes, unknowns and rig errors, over all policies."""
    policies = summarize(record)["policies"]
    shares = [policy["figures"]["success"] for policy in policies]
    totals = (sum(share[name] for share in shares) for name in ("of", "count", "unknown"))
    return (*totals, sum(policy["outcomes"].get("ERROR", 0) for policy in policies))


def by_policy(record):
    """Successes and attempts of each policy."""
    shares = {
        policy["id"]: policy["figures"]["success"] for policy in summarize(record)["policies"]
    }
    return {name: (share["count"], share["of"]) for name, share in shares.items()}


def sheet(text, name="trials.csv", **options):
    return read(text.encode(), name, **options)


def log(name):
    """A sample log, as plain data that a test may change."""
    return json.loads(next(IMPORTS.glob(f"*/{name}*")).read_bytes())


def from_json(data, name="log.json", **options):
    return read(json.dumps(data).encode(), name, **options)


def xlsx(change=None, **sheets):
    """A workbook with these rows in each sheet. `change` may alter its last sheet."""
    from openpyxl import Workbook

    book, file = Workbook(), BytesIO()
    book.remove(book.active)
    for name, rows in sheets.items():
        page = book.create_sheet(name)
        for row in rows:
            page.append(row)
    if change:
        change(page)
    book.save(file)
    return file.getvalue()


def ods(rows, repeated=1):
    """An OpenDocument workbook whose last row is there `repeated` times."""
    from odf.opendocument import OpenDocumentSpreadsheet
    from odf.table import Table, TableCell, TableRow
    from odf.text import P

    book, table, file = OpenDocumentSpreadsheet(), Table(name="trials"), BytesIO()
    for row in rows:
        line = TableRow(numberrowsrepeated=repeated if row is rows[-1] else 1)
        for value in row:
            cell = TableCell(valuetype="string")
            cell.addElement(P(text=value))
            line.addElement(cell)
        table.addElement(line)
    book.spreadsheet.addElement(table)
    book.write(file)
    return file.getvalue()
