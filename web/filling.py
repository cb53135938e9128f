"""A model from a form of unbound controls."""

from typing import Any, TypeVar

from evalcore.i18n import gettext
from evalcore.record.base import Model
from evalcore.record.fields import fields_of
from evalcore.record.validation import validate
from web import forms
from web.events import Form

M = TypeVar("M", bound=Model)


def labelled(model: type[M], data: dict[str, Any]) -> M:
    """A model from a form's values. An error names the control by its label."""
    fields = fields_of(model)
    return validate(model, data, lambda path: gettext(fields[str(path[0])].label))


def filled(form: Form, model: type[M], **more: Any) -> M:
    """The model that a form fills in."""
    return labelled(model, forms.values(form, model) | more)
