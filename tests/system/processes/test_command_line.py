import json

from tests.support.process import eventually


async def test_serve_needs_its_admin_token_and_dev_stays_on_loopback(processes):
    code, output = await processes.run("serve")
    assert (code, "CHECKBACK_ADMIN_TOKEN" in output) == (1, True)
    code, output = await processes.run("dev", "--host", "0.0.0.0")
    assert (code, "loopback" in output) == (1, True)


async def test_bad_settings_stop_the_start_without_a_traceback(processes):
    (processes.folder / "checkback.toml").write_text('timezon = "UTC"')
    code, output = await processes.run("dev")
    assert code == 1
    assert "timezone" in output
    assert "Traceback" not in output


async def test_dev_and_serve_refuse_each_others_database(processes):
    dev = await processes.start("dev")
    await dev.advance(60)
    await dev.stop()
    await (await processes.start("serve")).stop()
    for command, file, words in [
        ("serve", "checkback-dev", "clock"),
        ("dev", "checkback", "serve"),
    ]:
        code, output = await processes.run(
            command, CHECKBACK_DATABASE_URL=f"sqlite:///{file}.db", CHECKBACK_ADMIN_TOKEN="x" * 32
        )
        assert (code, words in output) == (1, True)


async def test_a_running_bot_follows_the_policy_and_forget_commands(processes):
    server = await processes.start("serve")
    thread = await server.new_thread()
    await server.say(thread, "remind me in 5 minutes to stretch")
    assert "checkback policy --enable" in (await server.posts(thread, 1))[0]["text"]

    code, output = await processes.run("policy", "--enable", "--allow", "linear:ENG", "--json")
    assert json.loads(output)["allowed_destinations"] == ["web", "slack:dm", "linear:ENG"]
    assert (await server.api("GET", "/api/admin/policy"))["enabled"]
    await server.say(thread, "remind me in 5 minutes to stretch")
    assert await eventually(server.follow_ups)

    code, output = await processes.run("forget", "web:admin", input="n\n")
    assert (code, "1 follow ups" in output, len(await server.follow_ups())) == (1, True, 1)
    await processes.run("forget", "web:admin", "--yes")
    assert (await server.follow_ups(), await server.messages(thread)) == ([], [])
