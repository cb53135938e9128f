"""The manual stays true."""

import json
import re
from importlib import import_module
from pathlib import Path

import pytest

import evalcore
from evalcore.checks.findings import RULES
from evalcore.figures.shares import SHARES
from evalcore.record.validation import to_record

ROOT = Path(__file__).parents[1]
PAGES = sorted([ROOT / "README.md", *ROOT.glob("docs/*.md")])


def page(name):
    return (ROOT / "docs" / name).read_text(encoding="utf-8")


def blocks(name, language):
    return re.findall(rf"```{language}\n(.*?)```", page(name), re.DOTALL)


def test_every_finding_is_listed_under_its_severity():
    for module in ("checks.catalog", "replays.rules"):
        import_module(f"evalcore.{module}")
    sections = re.findall(r"## `(\w+)`(.*?)(?=\n## |\Z)", page("findings.md"), re.DOTALL)
    listed = {code: kind for kind, text in sections for code in re.findall(r"\| `(\w+)` \|", text)}
    assert listed == {code: rule.severity for code, rule in RULES.items()}


def test_every_share_field_and_command_is_named():
    commands = [path.stem for path in ROOT.glob("evalcore/cli/commands/[a-z]*.py")]
    models = (evalcore.Record, evalcore.Run, evalcore.Plan, evalcore.Task, evalcore.Episode)
    fields = [name for model in models for name in model.model_fields]
    for name, wanted in (("figures.md", SHARES), ("api.md", commands), ("format.md", fields)):
        assert [word for word in wanted if not re.search(rf"[`.]{word}\b", page(name))] == []


def test_the_examples_run(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec("\n".join(blocks("api.md", "python")), {})
    assert len(evalcore.load("run.json").history) == 3
    assert len(to_record(json.loads(blocks("format.md", "json")[0])).episodes) == 2


@pytest.mark.parametrize("path", PAGES, ids=lambda path: path.name)
def test_links_lead_somewhere(path):
    links = re.findall(r"\]\(([^)#:]+)(?:#[^)]*)?\)", path.read_text(encoding="utf-8"))
    assert [link for link in links if not (path.parent / link).exists()] == []
