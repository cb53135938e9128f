"""The words of an agent run, which has no robot, rig or operator."""

from evalcore.i18n import N_, _
from evalcore.record import Record

_FOR_AGENTS = {
    N_("Policy"): N_("Agent"),
    N_("Policies"): N_("Agents"),
    N_("Task"): N_("Case"),
    N_("Tasks"): N_("Cases"),
    N_("Success by task"): N_("Success by case"),
    N_("Policies compared"): N_("Agents compared"),
    N_("Rig error"): N_("Harness error"),
    N_("Helped by operator"): N_("Helped by a person"),
}


def is_agent(record: Record) -> bool:
    """Whether what concerns only robots is left out."""
    return record.run.subject == "AGENT"


def asks_safety(record: Record) -> bool:
    """Whether an attempt with no safety verdict is worth a mention."""
    return bool(record.plan.safetySpecs) or not is_agent(record)


def term(record: Record, text: str) -> str:
    """A translated title, header or outcome, in the words of the record's subject."""
    pairs = _FOR_AGENTS.items() if is_agent(record) else ()
    return next((_(theirs) for ours, theirs in pairs if _(ours) == text), text)
