"""`checkback invite`, and `serve` with a port for webhooks."""

import asyncio

from aiohttp.test_utils import unused_port
from typer.testing import CliRunner

from checkback.cli import app
from checkback.settings import SettingsError
from tests.bot.http.site import Visitor


async def invite(site, *arguments):
    environment = {
        "CHECKBACK_DATABASE_URL": site.runtime.settings.database_url,
        "CHECKBACK_WEB_URL": site.url + "/",
    }
    return await asyncio.to_thread(CliRunner().invoke, app, ["invite", *arguments], env=environment)


async def test_an_invite_is_printed_listed_and_revoked(site):
    link = (await invite(site, "Ada Lovelace", "--admin")).stdout.strip()
    unused = (await invite(site, "Ada Lovelace")).stdout.strip()
    assert link.startswith(f"{site.url}/sign-in?invite=")
    ada, bob = site.visitor(), await site.person("bob")
    await ada.sign_in(invite=link.partition("=")[2])
    await ada.api("GET", "/api/admin/policy")

    listed = (await invite(site, "--list")).stdout
    assert [line.split()[:3] for line in listed.splitlines()] == [
        ["web:ada-lovelace", "person", "invite"],
        ["web:ada-lovelace", "admin", "session"],
        ["web:bob", "person", "session"],
    ]

    assert (await invite(site, "Ada Lovelace", "--revoke")).exit_code == 0
    assert (await ada.ask("GET", "/api/threads")).status == 401
    assert (await site.visitor().sign_in(invite=unused.partition("=")[2])).status == 401
    assert (await bob.ask("GET", "/api/threads")).status == 200


async def test_a_mistaken_invite_gets_an_explanation(site):
    for arguments, words in [
        ([], "invite NAME"),
        (["nobody", "--revoke"], "no invite or session"),
        (["Admin"], "admin token"),
        ([" "], "1 to 200 characters"),
    ]:
        error = (await invite(site, *arguments)).exception
        assert isinstance(error, SettingsError)
        assert words in str(error)


async def test_an_invite_leads_to_the_port_that_is_served_and_says_so(processes):
    _, printed = await processes.run("invite", "ada")
    assert "a guess" in printed and ":8000/sign-in" in printed
    server = await processes.start("serve")
    _, printed = await processes.run("invite", "ada")
    assert f"{server.url}/sign-in?invite=" in printed and "CHECKBACK_WEB_URL" in printed


HOOKED = """
from aiohttp import web
from checkback import Bot
from checkback.testing import MemoryChannel

class Hooked(MemoryChannel):
    def webhooks(self):
        async def hook(request):
            return web.Response(text="heard")
        return {"/hook": hook}

bot = Bot(channels=[Hooked("hooked")])
"""


async def test_webhooks_and_pages_can_have_separate_ports(processes, tmp_path):
    (tmp_path / "hooked.py").write_text(HOOKED)
    port = unused_port()
    server = await processes.start("serve", "hooked:bot", "--webhook-port", port)
    public = Visitor(f"http://127.0.0.1:{port}")
    public.headers = dict(server.http.headers)
    async with public.http:
        assert await (await public.ask("POST", "/hook")).text() == "heard"
        assert (await public.ask("GET", "/healthz")).status == 200
        for path in ("/", "/sign-in", "/admin", "/api/threads", "/metrics", "/openapi.json"):
            assert (await public.ask("GET", path)).status == 404
    assert (await server.http.post("/hook")).status == 404
    assert await server.new_thread()
    assert await server.stop() == 0
