"""Judged replays of finished work."""

from evalcore.record.base import Id, Model


class ReplayPlan(Model):
    """The rubrics and limits of a record's replays."""


class Replay(Model):
    """One piece of work done again in one role."""

    id: Id
