"""Mistakes that a new user is likely to make."""

import socket


async def test_a_command_says_which_database_it_uses_once_dev_has_one(checkback):
    assert (await checkback("policy")).stderr == ""
    assert (await checkback("policy", "--dev")).stderr == ""
    assert "--dev" in (await checkback("policy", "--pause")).stderr
    named = await checkback("policy", CHECKBACK_DATABASE_URL="sqlite:///other.db")
    assert named.stderr == ""


async def test_a_taken_port_is_named(processes):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        code, output = await processes.run("dev", "--port", port)
    assert code == 1
    assert f"127.0.0.1:{port} (it is in use). Try --port." in output
