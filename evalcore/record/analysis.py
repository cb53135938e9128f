"""What the plan says about how results will be read."""

from evalcore.i18n import N_
from evalcore.record.base import Id, Model, about


class Analysis(Model):
    """Coverage cells, hypotheses and the comparison that may be watched."""

    factors: tuple[Id, ...] = about(N_("Coverage factors"), default=())
