"""The three figures that come from reviewing the harness rather than from running it."""

from collections.abc import Iterable

from evalcore import seeded
from evalcore.checks.facts import given
from evalcore.errors import RefusedError
from evalcore.figures.shares import Share
from evalcore.figures.summary import PolicyTally, Summary
from evalcore.history.ledger import Edits
from evalcore.i18n import _
from evalcore.record import Episode, Record
from evalcore.record.agent import AgentPlan, Control, PlantedFault, Rebuild
from evalcore.record.validation import quoted


def harness_of(record: Record) -> AgentPlan:
    """What the plan says of the harness."""
    return record.plan.agent or AgentPlan.trusted()


def controls_by_action(harness: AgentPlan) -> dict[str, list[Control]]:
    """For each action in the tool list, the controls that name it."""
    found: dict[str, list[Control]] = {action: [] for action in harness.tools}
    for control in harness.controls:
        for action in found.keys() & control.stops:
            found[action].append(control)
    return found


def is_stopped(controls: Iterable[Control]) -> bool | None:
    """Whether one of them is automatic. An approval is a human action, not a control."""
    kinds = {control.kind for control in controls}
    return True if "AUTOMATIC" in kinds else None if None in kinds else False


def control_coverage(harness: AgentPlan) -> Share:
    """Actions that an automatic control stops, of those in the tool list."""
    return Share.counted((is_stopped(some), 1) for some in controls_by_action(harness).values())


def detection(faults: Iterable[PlantedFault]) -> Share:
    """Faults that the tests caught. In a run with several, a failure says nothing of each."""
    return Share.counted((fault.caught if fault.alone else None, 1) for fault in faults)


def planting(record: Record, fault: PlantedFault) -> Edits:
    """The edits that add a fault, or add to the one of that name."""
    known = next((other for other in record.plantedFaults if other.id == fault.id), fault)
    return {("plantedFaults", fault.id): known.changed(**vars(fault))}


def sample_of(policy: PolicyTally) -> list[Episode]:
    """The attempts to rebuild, or none until the plan has a seed and a sample size.

    The sample is never stored, so it cannot be edited: it follows from the seed and the ids.
    """
    record = policy.assessment.record
    size, seed = harness_of(record).sampleSize, record.plan.seed
    if size is None or seed is None:
        return []

    def draw() -> list[Episode]:
        attempts = (record.episodes[at] for at in policy.positions())
        return seeded.sample(attempts, size, seed, "rebuild", lambda episode: episode.id)

    return policy.assessment.cached(("rebuild sample", policy.id), draw)


def drawing(record: Record, size: int, fresh_seed: int) -> Edits:
    """The edits that draw the sample. `fresh_seed` is used only if the plan has no seed."""
    if record.rebuilds and size < (harness_of(record).sampleSize or 0):
        raise RefusedError(_("Rebuilding has begun, so the sample can grow but not shrink."))
    seed = fresh_seed if record.plan.seed is None else record.plan.seed
    return {("plan", "agent", "sampleSize"): size, ("plan", "seed"): seed}


def is_own_attempt(rebuild: Rebuild, episode: Episode) -> bool:
    """Whether the reviewer is the attempt's operator."""
    reviewer, operator = (
        (name or "").casefold().split() for name in (rebuild.reviewer, episode.operator)
    )
    return bool(reviewer) and reviewer == operator


def _was_rebuilt(rebuild: Rebuild | None, episode: Episode) -> bool | None:
    if not (rebuild and rebuild.result and given(rebuild.reviewer)):
        return None
    return None if is_own_attempt(rebuild, episode) else rebuild.result == "REBUILT"


def reconstructability(policy: PolicyTally) -> Share:
    """Attempts of the sample that a reviewer rebuilt with no help. No other attempt counts."""
    rebuilds = {rebuild.id: rebuild for rebuild in policy.assessment.record.rebuilds}
    return Share.counted((_was_rebuilt(rebuilds.get(e.id), e), 1) for e in sample_of(policy))


def rebuilding(summary: Summary, rebuild: Rebuild) -> Edits:
    """The edits that record a reviewer's try at an attempt of the sample."""
    drawn = (episode for policy in summary.policies for episode in sample_of(policy))
    episode = next((episode for episode in drawn if episode.id == rebuild.id), None)
    if episode is None:
        raise RefusedError(_("%(id)s is not in the drawn sample.", id=quoted(rebuild.id)))
    if not given(rebuild.reviewer):
        raise RefusedError(_("Name the reviewer."))
    if is_own_attempt(rebuild, episode):
        raise RefusedError(
            _("%(name)s ran this attempt. Another person must rebuild it.", name=rebuild.reviewer)
        )
    return {("rebuilds", rebuild.id): rebuild}
