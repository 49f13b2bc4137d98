"""The reference pages agree with the code."""

import json
import re
import tomllib

import pytest
import typer.main
from pydantic import BaseModel

import checkback
from checkback import Bot, Policy, Settings
from checkback.cli import app
from checkback.http.app import ENDPOINTS
from checkback.inbound.command_words import _FORMS
from checkback.settings import ENVIRONMENT, AgentSettings, RouteSettings
from checkback.testing import Testbed
from checkback_channels.slack.manifest import SCOPES
from checkback_channels.whatsapp import errors
from tests.docs.pages import PAGES, quoted, rows
from tests.support.shared import ROOT


def defaults(model, prefix=""):
    tables = {"agents": AgentSettings, "routes": RouteSettings}
    found = {}
    for name, field in model.model_fields.items():
        if isinstance(field.default, BaseModel) or name in tables:
            found |= defaults(tables.get(name, field.annotation), f"{name}.")
        else:
            found[prefix + name] = None if field.is_required() else field.default
    return found


def documented_defaults(page):
    return {k: json.loads(r["Default"].strip("` ") or "null") for k, r in rows(page, "Key").items()}


def test_the_policy():
    assert documented_defaults("policy.md") == Policy().model_dump()


def test_the_settings():
    assert documented_defaults("settings.md") == defaults(Settings)
    listed = rows("settings.md", "Key", "Default", "Variable")
    assert {v: key for key, row in listed.items() for v in quoted(row["Variable"])} == ENVIRONMENT


def test_the_commands():
    def options(group, prefix=""):
        for name, command in group.commands.items():
            if hasattr(command, "commands"):
                yield from options(command, f"{name} ")
            else:
                flags = [flag for p in command.params for flag in p.opts + p.secondary_opts]
                yield prefix + name, {flag for flag in flags if flag.startswith("--")}

    listed = {
        re.sub(r" \[?[A-Z]+\]?$", "", name): set(quoted(row["Options"]))
        for name, row in rows("commands.md", "Command").items()
    }
    assert listed == dict(options(typer.main.get_command(app)))


def test_the_commands_in_a_thread():
    listed = {re.match(r"run now|\w+", name)[0] for name in rows("follow-ups.md", "Command")}
    assert listed == {name.replace("_", " ") for name in _FORMS}


def test_the_api():
    listed = {route: row["Who"] for route, row in rows("api.md", "Route").items()}
    assert listed == {f"{e.method} {e.path}": e.access for e in ENDPOINTS if not e.page}


async def test_the_tools(model):
    async with Testbed(Bot(settings=Settings(model="m", model_base_url=model.url))) as bed:
        await bed.say("Hello", files={"a.txt": b"a"})
        await bed.bot.notify("web:test", "News")
        await bed.settle()
    tools = model.requests[-1].tools | model.requests[0].tools  # only a person's turn has `urgent`
    offered = {name: [*t["parameters"]["properties"]] for name, t in tools.items()}
    assert {n: quoted(row["Parameters"]) for n, row in rows("tools.md", "Tool").items()} == offered


def test_every_toml_example_is_valid():
    examples = [
        e for page in PAGES for e in re.findall(r"```toml\n(.*?)```", page.read_text(), re.S)
    ]
    assert [Settings.model_validate(tomllib.loads(example)) for example in examples]


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists(), path
        if anchor:
            headings = re.findall(r"^#+ (.*)", target.read_text().lower(), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h).replace(" ", "-") for h in headings]


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    assert [page.name for page in ROOT.glob("docs/*.md") if f"docs/{page.name}" not in readme] == []


def test_the_architecture_names_real_files_and_the_layers_that_are_held():
    page = (ROOT / "docs/architecture.md").read_text()
    source = [
        path
        for folder in ("bot", "channels", "scheduler")
        for path in (ROOT / folder).rglob("*.py")
    ]
    named = re.findall(r"`([\w/]+\.py)`", page)
    assert [name for name in named if not any(path.match(name) for path in source)] == []
    contracts = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]
    layers = [layer for c in contracts["contracts"] if "containers" in c for layer in c["layers"]]
    assert [layer for layer in layers if layer.replace(" | ", "  ") not in page] == ["__main__"]


def test_the_library_names_all_that_is_exported():
    page = (ROOT / "docs/library.md").read_text()
    names = [name for name in checkback.__all__ if not name.startswith("MAX_")]
    assert [name for name in names if not re.search(rf"[`\s]{name}[`(,]", page)] == []


def test_the_apis_errors():
    listed = {code for row in rows("api.md", "Status").values() for code in quoted(row["Codes"])}
    source = "".join(path.read_text() for path in (ROOT / "bot/checkback/http").rglob("*.py"))
    raised = set(re.findall(r'\(\s*[45]\d\d,\s+"([a-z_]+)"', source))
    assert raised - listed == {"nothing_due"}  # which only a page's button gets


async def test_the_metrics(testbed):
    scraped = (await (await testbed()).bot.runtime.metrics.scrape()).decode()
    names = set(re.findall(r"# TYPE (checkback_\w+)", scraped))
    page = (ROOT / "docs/monitoring.md").read_text()
    assert set(re.findall(r"checkback_\w+", page)) - {"checkback_channels"} == names


def test_slacks_scopes():
    cells = [row["Scope"] for row in rows("slack.md", "Scope").values()]
    assert {scope for cell in cells for scope in quoted(cell)} == set(SCOPES)


def test_what_each_of_metas_codes_does():
    listed = {}
    for cell, row in rows("whatsapp.md", "Meta's code").items():
        for first, last in re.findall(r"\b(\d+)(?:\u2013(\d+))?\b", cell):
            listed |= dict.fromkeys(range(int(first), int(last or first) + 1), row["The post"])
    says = {
        errors.NotDone: "Waits, and is tried",
        errors.AccountBroken: "Waits, and admins",
        errors.Unavailable: "Is in doubt",
    }
    del listed[errors.WINDOW_CLOSED]
    for code in (*range(1000), *range(80_000, 80_010), *range(130_000, 136_000)):
        kind = type(errors.classify({"code": code}, 400))
        assert listed.get(code, "Fails").startswith(says.get(kind, "Fails")), code
