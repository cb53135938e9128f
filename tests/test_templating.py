import jinja2
import pytest

from evalcore.templating import environment

HOSTILE = "<img src=x onerror=alert(1)>{{7*7}}"
AS_TEXT = "&lt;img src=x onerror=alert(1)&gt;{{7*7}}"


def render(source, **values):
    return environment("evalcore").from_string(source).render(**values)


@pytest.mark.parametrize(
    "source", ["{{ x }}", "{{ _('%(x)s', x=x) }}", "{% trans %}\n  {{ x }}\n{% endtrans %}"]
)
def test_the_users_text_stays_text(source):
    assert render(source, x=HOSTILE) == AS_TEXT


def test_a_missing_value_is_an_error():
    with pytest.raises(jinja2.UndefinedError):
        render("{{ missing }}")


def test_the_page_sees_the_cores_templates_and_not_the_other_way_round():
    core, page = (set(environment(package).list_templates()) for package in ("evalcore", "web"))
    assert core < page
