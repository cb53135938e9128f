"""A model from a form of unbound controls."""

from typing import Any, TypeVar

from evalcore.i18n import gettext
from evalcore.record.base import Model
from evalcore.record.fields import fields_of
from evalcore.record.validation import validate
from web import forms
from web.events import Form

M = TypeVar("M", bound=Model)


def filled(form: Form, model: type[M], **more: Any) -> M:
    """The model that a form fills in. An error names the control by its label."""
    fields = fields_of(model)
    data = forms.values(form, model) | more
    return validate(model, data, lambda path: gettext(fields[str(path[0])].label))
