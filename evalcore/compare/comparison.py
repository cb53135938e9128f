"""Every policy against every other, within a record or across several."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from itertools import combinations
from typing import Any

from evalcore.checks.assessment import Assessment
from evalcore.compare.arms import Arm, Source, arms_of, named_apart
from evalcore.compare.comparability import Difference, differences
from evalcore.compare.contrasts import Contrast, contrast
from evalcore.compare.terms import asks_to_watch
from evalcore.compare.watch import Reading, Watch, read
from evalcore.stats.multiple import compact_letters, holm

MAX_POLICIES = 100
"""More than this are listed but not tested: the pairs grow with the square."""


class Comparison:
    """The policies of these records, in the order listed."""

    def __init__(self, sources: Sequence[Source]) -> None:
        self.sources = named_apart(sources)
        self.arms = arms_of(self.sources)

    @cached_property
    def contrasts(self) -> list[Contrast]:
        """One for each two policies, with Holm's adjustment over all that were tested."""
        arms = self.arms if len(self.arms) <= MAX_POLICIES else ()
        found = [contrast(a, b) for a, b in combinations(arms, 2)]
        adjusted = iter(holm([one.p for one in found if one.p is not None]))
        return [one if one.p is None else replace(one, p_holm=next(adjusted)) for one in found]

    @cached_property
    def differences(self) -> list[Difference]:
        """What was not the same for all. The betting test reads only pairs that match."""
        matched = all(one.test == "BETTING" for one in self.contrasts)
        return differences(self.sources, () if matched else self.arms)

    @cached_property
    def ranked(self) -> list[Arm]:
        """The policies that took part in a test, the highest success first."""
        tested = {arm for one in self.contrasts if one.test for arm in (one.a, one.b)}
        arms = (arm for arm in self.arms if arm in tested)
        return sorted(arms, key=lambda arm: -(arm.success.value or 0))

    @cached_property
    def letters(self) -> dict[Arm, str]:
        """Letters for three or more policies, if each was tested against all the others."""
        place = {arm: at for at, arm in enumerate(self.ranked)}
        among = [one for one in self.contrasts if one.a in place and one.b in place]
        if len(place) < 3 or not all(one.test for one in among):
            return {}
        separated = [(place[one.a], place[one.b]) for one in among if one.winner]
        return dict(zip(self.ranked, compact_letters(len(place), separated), strict=True))

    @cached_property
    def reading(self) -> Reading | None:
        """Where the watched comparison stands, for a single record whose plan asks for one."""
        assessment = self.sources[0].assessment
        return read(assessment) if len(self.sources) == 1 and asks_to_watch(assessment) else None

    @property
    def watch(self) -> Watch | None:
        """The watched comparison, if its course may be shown."""
        watch = self.reading and self.reading.watch
        return watch if watch and watch.differences and not watch.blind else None

    def to_json(self) -> dict[str, Any]:
        """The comparison as `compare --json` gives it."""
        policies = [
            {
                "name": arm.label,
                "id": arm.policy.id,
                "file": arm.source.name,
                "success": arm.success.to_json(),
                "letters": self.letters.get(arm),
            }
            for arm in self.arms
        ]
        return {
            "differences": [difference.to_json() for difference in self.differences],
            "comparisons": [one.to_json() for one in self.contrasts],
            "policies": policies,
        } | ({"watch": self.reading.to_json()} if self.reading else {})


def comparison_of(assessment: Assessment) -> Comparison:
    """The comparison of one record's policies."""
    return assessment.cached("comparison", lambda: Comparison([Source("", assessment)]))
