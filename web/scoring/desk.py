"""The scoring screen: the packet, the replies, the way into the audit, and what is still open."""

from typing import Any

from evalcore.i18n import _
from evalcore.scoring import packet, queue, section
from evalcore.scoring.agreement import agreements
from evalcore.scoring.replies import read_replies
from evalcore.writers.formats import file_stem, json_bytes
from web import host
from web.app import App
from web.events import Event, action
from web.paging import paged

TAB = "results"

_SHOWN = 20


def is_used(app: App) -> bool:
    """Whether the plan or the data turns scoring on."""
    plan, groups = app.record.plan, app.assessment.groups
    rated = any(g.facts.marks.labelled or g.verdict.source == "MODEL" for g in groups)
    return rated or plan.minKappa is not None or plan.audit is not None


def view(app: App) -> dict[str, Any]:
    assessment, audit = app.assessment, app.record.plan.audit
    replies = app.draft.state.get("replies")
    return {
        "problems": paged(app, replies.problems if replies else (), _SHOWN, "problems"),
        "waiting": len(assessment.cached("queue", lambda: queue.queue_of(assessment))),
        "double": bool(audit and audit.doubleScored),
        "waiting_second": len(queue.queue_of(assessment, second=True)),
        "untrusted": queue.untrusted(assessment),
        "people_differ": agreements(assessment)["humanHuman"].state == "below",
        "agreement": section.agreement_table(assessment),
        "open": paged(app, queue.disagreements(assessment), _SHOWN),
        "labels_text": section.labels_text,
    }


@action
def download_packet(app: App, event: Event) -> None:
    data = json_bytes(packet.packet_of(app.assessment))
    # Not named after the record, whose title may name the policy.
    host.download("packet.json", data)


@action
def download_names(app: App, event: Event) -> None:
    host.download(f"{file_stem(app.record)}-file-names.csv", packet.names_csv(app.assessment))


@action
async def import_replies(app: App, event: Event) -> None:
    if not event.files:
        return
    data = await host.read_file(event.files[0])
    answer = await app.ask(
        _("Which model wrote these replies?"),
        _("Include its version. Agreement is measured for each name anew."),
        fields={"model": _("Model")},
        buttons={"ok": _("Import")},
    )
    async with app.progress(_("Reading…"), at_once=len(data) > 2**18):
        found = read_replies(app.assessment, data, answer["model"], app.stamp())
    if found.edits:
        await app.commit(found.edits, kind="LABEL")
    found.edits = {}
    app.draft.state["replies"] = found
    app.notify(found.message, undo=bool(found.added))
