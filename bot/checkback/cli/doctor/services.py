"""The channels, the MCP servers and agents' toolsets. Nothing is posted and no tool is called."""

import asyncio
from collections.abc import Mapping, Sequence
from typing import cast

from checkback.agents import agent_function, is_pydantic_ai
from checkback.cli.doctor.finding import Finding, fault, ok, warning
from checkback.core.agent import Agent
from checkback.core.turn import BringsTools
from checkback.runtime import Runtime
from checkback.settings.declared import McpServerSettings
from checkback.startup.wiring import tool_names
from checkback.text import suggest
from checkback_channels.protocol import Channel, Host
from checkback_channels.values import Diagnosis

_SECONDS = 30


async def channels(running: Mapping[str, Channel], notes: Host | None) -> list[Finding]:
    """`notes` is None while the database cannot be read."""
    reports = await asyncio.gather(*(_channel(channel, notes) for channel in running.values()))
    return [ok("Channels", ", ".join(running)), *(f for one in reports for f in one)]


def reported(problems: Mapping[str, str]) -> list[Finding]:
    """Some faults show only on a live connection, and opening one would take the bot's events."""
    fix = "This clears once the running bot finds it mended."
    return [warning(f"Channel {name}", f"last reported: {p}", fix) for name, p in problems.items()]


async def mcp_servers(declared: Sequence[McpServerSettings]) -> list[Finding]:
    reports = await asyncio.gather(*map(_mcp_server, declared))
    return [finding for report in reports for finding in report]


async def _channel(channel: Channel, notes: Host | None) -> list[Finding]:
    try:
        async with asyncio.timeout(_SECONDS):
            found = await channel.diagnose()
            # A channel need not subclass the protocol, and then has no default.
            extras = await channel.missing_extras() if hasattr(channel, "missing_extras") else ()
    except Exception as error:
        detail = f"could not be checked ({type(error).__name__})"
        return [fault(f"Channel {channel.name}", detail, "Check its credentials and the network.")]
    unproven = [each for each in extras if not await _is_noted(each, notes)]
    return [
        ok(each.subject, each.detail) if each.ok else report(each.subject, each.detail, each.fix)
        for report, lines in ((fault, found), (warning, unproven))
        for each in lines
    ]


async def _is_noted(line: Diagnosis, notes: Host | None) -> bool:
    return bool(notes and line.unless_noted and await notes.recall(line.unless_noted) is not None)


async def _mcp_server(declared: McpServerSettings) -> list[Finding]:
    from checkback.tools.mcp.server import McpServer

    subject, server = f"MCP server {declared.name}", McpServer(declared)
    try:
        tools = await server.tools()
    finally:
        await server.close()
    findings = [ok(subject, f"{name} is adapted: {how}") for name, how in server.adapted.items()]
    for name, why in server.withheld.items():
        fix = "Correct the schema on the server, or take the tool off the list."
        findings.append(warning(subject, f"{name} is withheld: {why}", fix))
    usable = [name for name in declared.allowed_tools if name not in server.withheld]
    if len(tools) == len(usable):
        return [ok(subject, f"offers {', '.join(usable) or 'nothing'}"), *findings]
    if server.trouble.startswith("has no tool"):
        fix = "Correct the name in tools, people_only_tools or approval_tools."
    elif declared.url:
        fix = "Check its url and headers."
    else:
        fix = "Run its command by hand to see why."
    return [fault(subject, server.trouble or "does not answer", fix), *findings]


async def approval_tools(runtime: Runtime) -> list[Finding]:
    """For agents that bring tools of their own. Any other's misspelt name stops the start."""
    findings = []
    for agent in runtime.router.agents.values():
        if agent.approval_tools and is_pydantic_ai(agent):
            findings += await _approval_tools(agent, runtime)
    return findings


async def _approval_tools(agent: Agent, runtime: Runtime) -> list[Finding]:
    subject = f"Agent {agent.id}"
    try:
        function = cast(BringsTools, agent_function(agent, runtime.settings))
        names = tool_names(agent, runtime)
        async with asyncio.timeout(_SECONDS):
            names |= await function.own_tool_names()
    except Exception as error:
        detail = f"its approval_tools could not be checked ({type(error).__name__})"
        return [warning(subject, detail, "Mend the other faults, and see that its toolsets open.")]
    return [
        fault(
            subject,
            f"approval_tools names {name}, which matches no tool, so it guards nothing",
            f"Correct the name. {suggest(name, names)}",
        )
        for name in agent.approval_tools
        if name not in names
    ]
