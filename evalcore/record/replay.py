"""Judged replays: finished work done again in one role, and graded against what was really done."""

from typing import Annotated, Literal

from pydantic import Field

from evalcore.i18n import N_
from evalcore.record.base import Amount, Count, Extra, Id, Model, Positive, Text, Words, about

ROLES = {"PLAN": N_("Planning"), "BUILD": N_("Building"), "CHECK": N_("Checking")}
Role = Annotated[Literal["PLAN", "BUILD", "CHECK"], Words(ROLES)]
COMPARISONS = {"WORSE": N_("Worse"), "SAME": N_("Same"), "BETTER": N_("Better")}
Comparison = Annotated[Literal["WORSE", "SAME", "BETTER"], Words(COMPARISONS)]
Score = Annotated[int, Field(strict=True, ge=1, le=5)]


class Rubric(Model):
    """A team's own criteria for one role."""

    id: Id = Field(title=N_("Name"))
    role: Role | None = about(N_("Role"))
    criteria: tuple[Id, ...] = about(N_("Criteria"), N_("Each is scored from 1 to 5."), ())
    guidance: Text | None = about(N_("Guidance for the judge"))


class ReplayPlan(Model):
    """The judge, the size limit and the team's own rubrics."""

    judge: Text = about(N_("Judge"), N_("A role or an agent. Never the role under test."), "check")
    judgeModel: Text | None = about(N_("Judge's model"))
    maxChangedLines: Positive = about(
        N_("Size limit (changed lines)"), N_("For build and check replays."), 800
    )
    rubrics: tuple[Rubric, ...] = about(N_("Your own rubrics"), default=())


class Original(Model):
    """A finished piece of work, as it was really done."""

    id: Id = Field(title=N_("Name"))
    request: Text | None = about(N_("Request"), N_("As it stood before the work began."))
    repository: Text | None = about(N_("Repository"))
    baseCommit: Text | None = about(N_("Base commit"), N_("The hash that the work started from."))
    plan: Text | None = about(N_("Approved plan"))
    diff: Text | None = about(N_("Merged change"), N_("As a unified diff."))
    changedLines: Count | None = about(N_("Changed lines"), N_("Only needed without the diff."))
    reviews: Text | None = about(N_("First reviews"))


class Grade(Model):
    """A judge's judgement of one replay."""

    judge: Id = Field(title=N_("Judge"))
    judgeModel: Text | None = about(N_("Judge's model"))
    scores: dict[Id, Score] = Field(title=N_("Scores"))
    comparison: Comparison = Field(title=N_("Against the original"))
    reasons: Text | None = about(N_("Reasons"))


class Replay(Model):
    """One piece of work done again in one role."""

    id: Id
    originalId: Id = Field(title=N_("Request"))
    role: Role = Field(title=N_("Role"))
    agent: Id = Field(title=N_("Agent"))
    model: Id = Field(title=N_("Model"))
    rubric: Text | None = about(N_("Rubric"), N_("Blank: the role's own."))
    judge: Text | None = about(N_("Judge"), N_("Fixed before the replay. Blank: the plan's."))
    judgeModel: Text | None = about(N_("Judge's model"))
    output: Text | None = about(N_("What it produced"), N_("Its plan, its diff or its review."))
    ranModel: Text | None = about(N_("Model that ran"))
    durationS: Amount | None = about(N_("Duration (s)"))
    cost: Amount | None = about(N_("Role's cost"))
    judgeCost: Amount | None = about(N_("Judge's cost"))
    grade: Grade | None = about(N_("Grade"))
    extra: Extra | None = about(N_("Your own data"))
