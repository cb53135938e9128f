"""The history screen: outside edits, conflicts, the seal, and every operation."""

import json
from typing import Any

from evalcore.checks.history import edited_outside
from evalcore.history import merge, verify
from evalcore.history.section import PROOF_CAVEAT, fingerprints
from evalcore.history.wording import changes_text, step_text, value_text
from evalcore.i18n import _
from evalcore.record import Episode
from evalcore.record.fields import fields_of
from web.app import App
from web.events import Event, action
from web.paging import paged

TAB = "episodes"

_SHOWN = 20


def view(app: App) -> dict[str, Any]:
    record, assessment = app.record, app.assessment
    edits = edited_outside(assessment)
    disputed = sorted(at for g in assessment.groups if g.facts.marks.conflicts for at in g.members)
    slots = list(assessment.links.slots.shared.values())[:_SHOWN]
    page = paged(app, range(len(record.history) - 1, -1, -1), 30)
    return {
        "edits": edits,
        "adoptable": verify.can_be_adopted(edits),
        "disputed": [(at, record.episodes[at]) for at in disputed[:_SHOWN]],
        "slots": [[(at, record.episodes[at]) for at in sorted(rivals)] for rivals in slots],
        "fields": fields_of(Episode),
        "fingerprints": fingerprints(assessment.timeline),
        "caveat": PROOF_CAVEAT,
        "page": page,
        "operations": [record.history[at] for _place, at in page.items],
        "step_text": step_text,
        "value_text": value_text,
        "changes_text": changes_text,
    }


@action
async def adopt(app: App, event: Event) -> None:
    text = _("The edits go into the history as one amendment, under your name.")
    answer = await app.ask_why(_("Adopt the outside edits"), text, _("Adopt"))
    verify.adopt(app.own_ledger, app.stamp(), answer["why"])
    app.notify(_("Adopted."))


@action
async def seal(app: App, event: Event) -> None:
    text = _("This closes the record. Any later change needs a reason and shows as after the seal.")
    await app.ask_to_sign(_("Seal the record?"), text, _("Seal"))
    verify.seal(app.ledger, app.stamp())
    app.notify(_("Sealed. Write the fingerprint down somewhere else."))


async def _why(app: App) -> str:
    return (await app.ask_why(_("Settle the conflict"), "", _("Settle")))["why"]


@action
async def settle_fields(app: App, event: Event) -> None:
    values, why = (
        {name: json.loads(event.form[name]) for name in event.form.entries},
        await _why(app),
    )
    merge.settle_fields(app.ledger, event.data["episode"], values, app.stamp(), why)


@action
async def settle_slot(app: App, event: Event) -> None:
    form, why = event.form, await _why(app)
    rivals = form.all("rival")
    keep, ran = form.all("keep")[0], form["how"] == "ran"
    merge.settle_slot(app.ledger, keep, rivals, app.stamp(), why, ran=ran)
