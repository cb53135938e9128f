"""What the plan says about how results will be read."""

from typing import Annotated, Literal

from pydantic import Field

from evalcore.i18n import N_
from evalcore.record.base import Flag, Id, Model, Number, Positive, Text, Words, about

CLAIMS = {"AT_LEAST": N_("At least"), "AT_MOST": N_("At most")}
METRICS = {"SUCCESS": N_("Success"), "PROGRESS": N_("Partial progress")}


class Hypothesis(Model):
    """A claim made before the trials. With a policy, the report measures it on success."""

    id: Id = Field(title=N_("Name"))
    statement: Text | None = about(N_("Statement"))
    policyId: Text | None = about(N_("Policy"), N_("Whose success tests the statement."))
    baselineId: Text | None = about(
        N_("Baseline"), N_("A policy to beat. Blank: the threshold alone.")
    )
    cell: dict[Id, Text] | None = about(
        N_("Cell"), N_("For example lighting=dim. Blank: every attempt.")
    )
    claim: Annotated[Literal["AT_LEAST", "AT_MOST"], Words(CLAIMS)] = about(
        N_("Claim"), default="AT_LEAST"
    )
    threshold: Annotated[Number, Field(ge=-1, le=1)] | None = about(
        N_("Threshold"), N_("The success rate, or the lead over the baseline. 0.8 is 80 in 100.")
    )


class Analysis(Model):
    """Coverage cells, hypotheses and the comparison that may be watched."""

    factors: tuple[Id, ...] = about(
        N_("Coverage factors"), N_("Factors of tasks and scenes that results are split by."), ()
    )
    minCellSize: Positive = about(
        N_("Thin below"), N_("A cell with fewer attempts is flagged."), 10
    )
    hypotheses: tuple[Hypothesis, ...] = about(N_("Hypotheses"), default=())
    watch: Flag = about(
        N_("Watch the comparison"),
        N_("Says when two policies are told apart, so that you may stop early."),
        False,
    )
    metric: Annotated[Literal["SUCCESS", "PROGRESS"], Words(METRICS)] = about(
        N_("Watched figure"), default="SUCCESS"
    )
    alpha: Annotated[Number, Field(ge=0.0001, le=0.5)] = about(
        N_("Risk of a false winner"), N_("For the watched comparison. 0.05 is 5 in 100."), 0.05
    )
