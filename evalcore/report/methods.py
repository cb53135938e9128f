"""A methods paragraph, written from the record. What was not recorded is not claimed."""

from collections import Counter
from collections.abc import Iterable, Iterator

from evalcore.checks.facts import given
from evalcore.checks.findings import listed
from evalcore.figures.summary import Summary
from evalcore.history.canonical import fingerprint
from evalcore.i18n import N_, _
from evalcore.record import Policy, Record
from evalcore.record.vocabulary import SOURCES, word
from evalcore.report.terms import is_agent
from evalcore.writers.wording import in_quotes, number

_MOST_NAMES = 12
_MODES = {
    "REAL_WORLD": N_("The trials took place in the real world."),
    "SIMULATION": N_("The trials were simulated."),
    "HYBRID": N_("The trials were partly simulated."),
}
_ORDERS = {
    "SHUFFLED": N_("The schedule was shuffled across tasks and scenes."),
    "BY_TASK": N_("The schedule ran one task at a time."),
}


def _series(names: Iterable[object]) -> str:
    return listed(names, _MOST_NAMES, _("%(one)s, %(next)s", one="", next=""))


def _counts(counts: Iterable[tuple[str, int]]) -> str:
    texts = (_("%(name)s: %(count)s", name=name, count=count) for name, count in counts)
    return listed(texts, _MOST_NAMES, _("%(one)s; %(next)s", one="", next=""))


def _policy(policy: Policy) -> str:
    names = (text for text in (policy.model, policy.checkpoint) if given(text))
    if version := _series(text for text in names if text != policy.id):
        return _("“%(name)s” (%(version)s)", name=policy.id, version=version)
    return in_quotes(policy.id)


def _quoted(message: str, text: str | None) -> Iterator[str]:
    if text and given(text):
        yield _(message, text=text.strip().rstrip(".。"))


def _subject(record: Record) -> Iterator[str]:
    setup, tasks = record.setup, record.plan.tasks
    if record.policies:
        yield _("We evaluated %(policies)s.", policies=_series(map(_policy, record.policies)))
    if given(setup.benchmark) and given(setup.benchmarkVersion):
        names = {"name": setup.benchmark, "version": setup.benchmarkVersion}
        yield _("The benchmark was “%(name)s”, version %(version)s.", **names)
    else:
        yield from _quoted(N_("The benchmark was “%(text)s”."), setup.benchmark)
    yield from _quoted(
        N_("The task set was %(text)s."), _series(in_quotes(task.id) for task in tasks)
    )
    yield from _quoted(N_("The split was “%(text)s”."), record.plan.split)
    if record.run.mode and not is_agent(record):
        yield _(_MODES[record.run.mode])
    yield from _quoted(N_("The environment was “%(text)s”."), setup.environment)
    yield from _quoted(N_("The hardware was “%(text)s”."), setup.hardware)


def _values(values: set[float | None]) -> str:
    known = sorted(value for value in values if value is not None)
    return "–".join(map(number, dict.fromkeys((known[0], known[-1])))) if known else ""


def _protocol(summary: Summary) -> Iterator[str]:
    assessment, plan = summary.assessment, summary.assessment.record.plan
    limits = [plan.limits_for(task) for task in plan.tasks or (None,)]
    seconds, steps = {each.timeLimitS for each in limits}, {each.stepLimit for each in limits}
    yield from _quoted(N_("The time limit was %(text)s s."), _values(seconds))
    yield from _quoted(N_("The step limit was %(text)s."), _values({*steps}))
    yield from _quoted(N_("The stop rule was “%(text)s”."), plan.stopRule)
    yield from _quoted(
        N_("Retries within a trial were limited to %(text)s."), _values({plan.maxRetries})
    )
    if not is_agent(assessment.record):
        yield from _quoted(
            N_("Resets within a trial were limited to %(text)s."), _values({plan.maxResets})
        )
    timeline = assessment.timeline
    if timeline.lock and not timeline.results_before_lock:
        code = fingerprint(timeline.lock.hash)
        yield _("The plan was locked before the first result (fingerprint %(code)s).", code=code)
        if plan.schedule:
            yield _(_ORDERS[plan.schedule.order])
        if assessment.record.blind:
            yield _("Operators were not told which policy was running.")
    else:
        yield _("The plan was not locked before the first result.")
    if timeline.method_changes:
        yield _("Changes to the plan after the lock: %(n)s.", n=len(timeline.method_changes))


def _counting(summary: Summary) -> Iterator[str]:
    policies, record = summary.policies, summary.assessment.record
    counts = _counts((policy.label, policy.attempts) for policy in policies)
    yield _(
        "Every attempt is in the denominator (%(counts)s), time-outs and errors too, and an "
        "attempt that a person helped with is no success.",
        counts=counts,
    )
    yield from _quoted(N_("The count is off the plan: %(text)s."), record.run.countReason)
    sources: Counter[str | None] = Counter()
    for policy in policies:
        for verdict, times in policy.verdicts.items():
            sources[verdict.source] += times
    if any(sources):
        names = {source: word(SOURCES, source) for source in SOURCES} | {None: _("Not recorded")}
        counts = _counts((name, sources[key]) for key, name in names.items() if sources[key])
        yield _("Verdicts were counted by who gave them (%(counts)s).", counts=counts)
    if record.plan.agent:
        verifier = " ".join(
            filter(None, (record.plan.agent.verifier, record.plan.agent.verifierVersion))
        )
        yield from _quoted(N_("The verifier was %(text)s."), verifier)
    yield _("Shares have 95% Wilson intervals; one with unknowns is given as a range instead.")
    yield from dict.fromkeys(policy.withheld for policy in policies if policy.withheld)
    if len(policies) > 1:
        from evalcore.compare.comparison import comparison_of
        from evalcore.compare.wording import method

        yield from method(comparison_of(summary.assessment))


def methods_paragraph(summary: Summary) -> str:
    """How the results came about, for a paper."""
    sentences = [*_subject(summary.assessment.record)]
    if any(policy.attempts for policy in summary.policies):
        sentences += [*_protocol(summary), *_counting(summary)]
    # A Chinese full stop has its space built in.
    return " ".join(" ".join(sentences).split()).replace("。 ", "。")
