"""The eleven figures of an agent run. One whose inputs are missing has a reason and no value."""

from collections import Counter
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from math import fsum
from typing import Any

from evalcore.agents import reviews
from evalcore.capability import interventions, recovery
from evalcore.capability.measure import Attempts, attempts_in, events_of, has_logged, in_dispute
from evalcore.checks.facts import given, has_evidence
from evalcore.figures.shares import Share
from evalcore.figures.summary import PolicyTally, Tally
from evalcore.i18n import N_, _, language
from evalcore.record import Event
from evalcore.stats.repeats import pass_hat_k
from evalcore.stats.times import quantile

LEAST_REPEATS = 5


@dataclass(frozen=True)
class Figure:
    """One figure of one policy."""

    facts: Mapping[str, Any]
    """As in the JSON: `value`, its denominator `of`, and whatever stands beside them."""
    reason: str | None = None
    """Why it is not measured."""
    counted: Attempts = field(default=(), repr=False)
    unknowns: Attempts = field(default=(), repr=False)
    """The attempts that lack what it needs."""

    def __getitem__(self, name: str) -> Any:
        return self.facts[name]

    def to_json(self) -> dict[str, Any]:
        """The figure as `summary --json` gives it."""
        return {**self.facts, **({"reason": self.reason} if self.reason else {})}


def _lacking(message: str, count: int) -> str | None:
    return _(message, count=count) if count else None


def _of_share(share: Share, if_empty: str, if_unknown: str) -> Figure:
    reason = _lacking(if_unknown, share.unknown) if share.of else _(if_empty)
    return Figure(share.to_json(), share.withheld or reason)


def _traced(mistake: Event) -> bool | None:
    return mistake.recovered if has_evidence(mistake.evidence) else None


def _agree(case: Tally) -> bool | None:
    """Whether a case's repeats all succeeded or all did not."""
    share = case.figures["success"]
    if case.id is None or share.of < LEAST_REPEATS or share.count is None:
        return None
    if share.count and share.count + share.unknown < share.of:
        return False
    return None if share.unknown else True


_NO_ATTEMPTS = N_("There are no attempts.")
_NO_VERDICT = N_("Attempts with an unknown verdict: %(count)s.")


class Scorecard:
    """The figures of one policy."""

    def __init__(self, policy: PolicyTally) -> None:
        self.policy, self.record = policy, policy.assessment.record
        self.verified = policy.figures["success"]
        self.blind = policy.withheld if policy.id is None else None
        """Why nothing may be added up: while blind, these may be several policies' attempts."""
        self.attempts = attempts_in(policy.assessment, policy)

    @cached_property
    def figures(self) -> dict[str, Figure]:
        """Each figure by its name in the JSON."""
        found = {name: measure(self) for name, (_label, measure) in FIGURES.items()}
        if self.blind:
            found |= {
                name: Figure(
                    dict.fromkeys(figure.facts) | {"of": figure["of"], "withheld": self.blind},
                    self.blind,
                )
                for name, figure in found.items()
                if name not in ("success", "controlCoverage", "detection")
            }
        return found

    def _column(self, name: str) -> tuple[list[Any], Attempts]:
        """The known values of an episode field, and the attempts that have none."""
        values, unknowns = [], []
        for attempt in self.attempts:
            _at, episode, group = attempt
            value = getattr(episode, name)
            if value is None or in_dispute(group, name):
                unknowns.append(attempt)
            else:
                values.append(value)
        return values, unknowns

    @property
    def _held_back(self) -> dict[str, str]:
        return {"withheld": self.policy.withheld} if self.policy.withheld else {}

    @property
    def _successes(self) -> int | None:
        return None if self.verified.unknown else self.verified.count

    @property
    def _why_no_divisor(self) -> str | None:
        return self.success().reason or (None if self._successes else _("Nothing succeeded."))

    def success(self) -> Figure:
        """Verified successes, as for any run."""
        return _of_share(self.verified, _NO_ATTEMPTS, _NO_VERDICT)

    def cost_per_success(self) -> Figure:
        """What every attempt cost, the failed ones too, for each verified success."""
        costs, unknowns = self._column("cost")
        total = fsum(costs) if costs and not unknowns else None
        reason = _lacking(N_("Attempts with no cost: %(count)s."), len(unknowns))
        facts = {
            "value": total / self._successes if total is not None and self._successes else None,
            "total": total,
            "of": self._successes,
            "unknown": len(unknowns),
            "currency": self.record.run.currency,
        }
        return Figure(facts | self._held_back, reason or self._why_no_divisor, (), unknowns)

    def claim_gap(self) -> Figure:
        """Claimed less verified successes. Over-claims and under-claims can cancel in it."""
        claims, unknowns = self._column("claimedSuccess")
        reason = _lacking(N_("Attempts with no claim: %(count)s."), len(unknowns))
        reason = reason or self.success().reason
        wrong = [a for a in self.attempts if a[1].claimedSuccess != a[2].verdict.succeeded]
        over = sum(episode.claimedSuccess is True for _at, episode, _group in wrong)
        under = len(wrong) - over
        facts = {
            "value": (over - under) / (len(claims) or 1),
            "count": over - under,
            "claimed": sum(claims),
            "verified": self._successes,
            "overClaims": over,
            "underClaims": under,
        }
        base = {"of": len(self.attempts), "unknown": len(unknowns), **self._held_back}
        if reason:
            return Figure(dict.fromkeys(facts) | base, reason, (), unknowns)
        return Figure(facts | base, None, wrong)

    def tokens(self) -> Figure:
        """Every attempt's tokens. A count means nothing without the model and its version."""
        counts, unknowns = self._column("tokens")
        policy = next((p for p in self.record.policies if p.id == self.policy.id), None)
        reason = _lacking(N_("Attempts with no token count: %(count)s."), len(unknowns))
        if not self.attempts:
            reason = _(_NO_ATTEMPTS)
        elif not (policy and given(policy.model) and given(policy.checkpoint)):
            reason = reason or _("The model or its version is not recorded.")
        total = None if reason else sum(counts)
        facts = {
            "value": total,
            "of": len(self.attempts),
            "unknown": len(unknowns),
            "successes": self._successes,
            "perSuccess": total / self._successes
            if total is not None and self._successes
            else None,
        }
        return Figure(facts, reason, (), unknowns)

    def human_actions(self) -> Figure:
        """Interventions and approvals for each attempt, however routine."""
        found = interventions.per_attempt(self.attempts, ("INTERVENTION", "APPROVAL"))
        logs = (events_of(episode, group) or () for _at, episode, group in found.counted)
        kinds = Counter(event.kind for events in logs for event in events)
        reason = _lacking(N_("Attempts whose events were not logged: %(count)s."), found.unknown)
        apart = {"interventions": kinds["INTERVENTION"], "approvals": kinds["APPROVAL"]}
        facts = found.to_json() | (dict.fromkeys(apart) if reason else apart)
        return Figure(facts, reason if found.of else _(_NO_ATTEMPTS), found.counted, found.unknowns)

    def time(self) -> Figure:
        """The median with the 95th percentile: the value is both, so neither stands alone."""
        seconds, unknowns = self._column("durationS")
        reason = _lacking(N_("Attempts with no duration: %(count)s."), len(unknowns))
        reason = reason if self.attempts else _(_NO_ATTEMPTS)
        seconds.sort()
        both = (
            None if reason else {"median": quantile(seconds, 0.5), "p95": quantile(seconds, 0.95)}
        )
        facts = {"value": both, "of": len(self.attempts), "unknown": len(unknowns)}
        return Figure(facts, reason, (), unknowns)

    def repeatability(self) -> Figure:
        """Cases whose repeats share one outcome. Steady failure does too, hence pass^k."""
        # A planned case that was never run is a case; a name with only practice on it is not.
        planned = {task.id for task in self.record.plan.tasks}
        cases = [case for case in self.policy.tasks if case.attempts or case.id in planned]
        share = Share.counted(((_agree(case), 1) for case in cases), self.verified.modelVerdicts)
        repeats = [case.attempts for case in cases]
        least = min(repeats, default=0)
        few = sum(count < LEAST_REPEATS for count in repeats)
        reason = (
            self.policy.withheld
            or (None if self.attempts else _(_NO_ATTEMPTS))
            or _lacking(
                N_("Attempts with no case: %(count)s."),
                sum(case.attempts for case in cases if case.id is None),
            )
            or _lacking(N_("Cases with under five repeats: %(count)s."), few)
            or _lacking(_NO_VERDICT, share.unknown and self.verified.unknown)
        )
        pairs = [(case.figures["success"].count or 0, case.attempts) for case in cases]
        facts = {
            "repeats": least,
            "mostRepeats": max(repeats, default=0),
            "passK": None if reason or self.verified.unknown else pass_hat_k(pairs, least),
        }
        return Figure(share.held_back(self.policy.withheld).to_json() | facts, reason)

    def recovery(self) -> Figure:
        """Recovered mistakes. One with no linked trace is unknown."""
        found = recovery.by_event(self.attempts, _traced)
        reason = _lacking(N_("Mistakes with no linked trace or result: %(count)s."), found.unknown)
        reason = reason if found.of else _("No mistake was logged.")
        unlogged = sum(not has_logged(e, group, "MISTAKE") for _at, e, group in self.attempts)
        return Figure(found.to_json() | {"unlogged": unlogged}, reason, found.among, found.unknowns)

    def control_coverage(self) -> Figure:
        """Actions that an automatic control stops."""
        return _of_share(
            reviews.control_coverage(reviews.harness_of(self.record)),
            N_("There is no tool list."),
            N_("Actions whose control is of no stated kind: %(count)s."),
        )

    def reconstructability(self) -> Figure:
        """Attempts of the sample that a reviewer rebuilt with no help."""
        return _of_share(
            reviews.reconstructability(self.policy),
            N_("No sample is drawn."),
            N_("Attempts of the sample still to rebuild: %(count)s."),
        )

    def detection(self) -> Figure:
        """Planted faults that the test suite caught. It is the same for every policy."""
        return _of_share(
            reviews.detection(self.record.plantedFaults),
            N_("No fault was planted."),
            N_("Faults with no result from a run of their own: %(count)s."),
        )


FIGURES: dict[str, tuple[str, Callable[[Scorecard], Figure]]] = {
    "success": (N_("Verified success"), Scorecard.success),
    "costPerSuccess": (N_("Cost per success"), Scorecard.cost_per_success),
    "claimGap": (N_("Claim gap"), Scorecard.claim_gap),
    "tokens": (N_("Tokens"), Scorecard.tokens),
    "humanActions": (N_("Human actions"), Scorecard.human_actions),
    "time": (N_("Time"), Scorecard.time),
    "repeatability": (N_("Repeatability"), Scorecard.repeatability),
    "recovery": (N_("Recovery"), Scorecard.recovery),
    "controlCoverage": (N_("Control coverage"), Scorecard.control_coverage),
    "reconstructability": (N_("Reconstructability"), Scorecard.reconstructability),
    "detection": (N_("Detection"), Scorecard.detection),
}


def scorecard_of(policy: PolicyTally) -> dict[str, Figure]:
    """A policy's figures, by name."""
    key = ("scorecard", policy.id, language.get())
    return policy.assessment.cached(key, lambda: Scorecard(policy).figures)
