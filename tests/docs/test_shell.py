"""The pages' `checkback` and `curl` commands, run in this process."""

import os
import re
import shlex
from unittest import mock

import typer.main
from typer.testing import CliRunner

from checkback.cli import app
from tests.bot.http.site import ADMIN_TOKEN, NOTIFY_TOKEN, Site
from tests.docs.pages import PAGES, blocks


def commands(text):
    """The arguments of each `checkback` command in a shell block."""
    shell = "".join(re.findall(r"(?s)```sh\n(.*?)```", text))
    lines = re.findall(r"(?m)^ *(?:\w+=\S+ )*checkback (.*?)(?: &)?$", shell)
    return [shlex.split(line, comments=True) for line in lines]


def test_every_command_parses():
    examples = [words for page in PAGES for words in commands(page.read_text())]
    assert len(examples) > 30
    for words in examples:
        command = typer.main.get_command(app)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        command.make_context("checkback", words)  # raises for a wrong flag or value


def test_the_commands_that_need_no_server_and_no_platform(tmp_path, monkeypatch, sqlite_url):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "checkback.toml").write_text('[[agents]]\nid = "shop"')  # as whatsapp.md has it
    examples = [
        words
        for page in PAGES
        for words in commands(page.read_text())
        if words[0] in ("init", "policy", "invite") and "#deploys" not in words
    ]
    with mock.patch.dict(os.environ, CHECKBACK_DATABASE_URL=sqlite_url):
        for words in dict.fromkeys(map(tuple, examples)):
            result = CliRunner().invoke(app, words)
            assert result.exit_code == 0, (words, result.output, result.exception)


def curls(page):
    shell = "".join(blocks(page, "sh")).replace("\\\n", "")
    return re.findall(r"curl (?:-s )?([^|\n]*)", shell)


async def curl(site, line, **variables):
    """Send what this `curl` would, to the site and whatever host it names. Gives the JSON."""
    line = re.sub(r"\$(\w+)", lambda found: variables[found[1]], line)
    words, headers, body = iter(shlex.split(line, comments=True)), {}, None
    for word in words:
        if word == "-H":
            headers.update([next(words).split(": ", 1)])
        elif word in ("-d", "--data-binary"):
            body = next(words)
            headers["Content-Type"] = "application/x-www-form-urlencoded"
        else:
            path = word[word.index("/api/") :]
    method = "GET" if body is None else "POST"
    response = await site.visitor().ask(method, path, headers=headers, data=body)
    assert response.ok, await response.text()
    return await response.json()


async def test_the_apis_first_reminder(sqlite_url):
    start, say, advance, read = curls("api.md")
    async with Site(dev=True, database_url=sqlite_url) as site:
        names = {"API": "/api", "THREAD": (await curl(site, start, API="/api"))["id"]}
        await curl(site, say, **names)
        await site.admin.messages(names["THREAD"], at_least=2)
        await curl(site, advance, **names)
        await site.admin.messages(names["THREAD"], at_least=3)
        assert (await curl(site, read, **names))["items"][-1]["text"] == "Reminder: stretch"


async def test_an_event_and_a_notification(sqlite_url):
    emit, notify = curls("events.md")
    events = [{"name": "deploy", "description": "A deploy ended.", "destinations": ["web"]}]
    async with Site(database_url=sqlite_url, events=events) as site:
        names = {"CHECKBACK_NOTIFY_TOKEN": NOTIFY_TOKEN, "THREAD": await site.admin.new_thread()}
        assert await curl(site, emit, **names) == {"duplicate": False, "woken": 0}
        assert await curl(site, notify, **names) == {"duplicate": False}
        assert await curl(site, notify, **names) == {"duplicate": True}


async def test_an_upload(sqlite_url):
    upload, say = curls("files.md")
    async with Site(database_url=sqlite_url) as site:
        names = {"URL": "", "TOKEN": ADMIN_TOKEN, "THREAD": await site.admin.new_thread()}
        file = await curl(site, upload, **names)
        await curl(site, say.replace("THE-ID", file["id"]), **names)
        question, *_ = await site.admin.messages(names["THREAD"], at_least=1)
        assert [each["name"] for each in question["files"]] == ["app.log"]
