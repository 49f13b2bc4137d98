"""The channels and the MCP servers. Nothing is posted and no tool is called."""

import asyncio
from collections.abc import Mapping, Sequence

from checkback.cli.doctor.finding import Finding, fault, ok, warning
from checkback.settings.declared import McpServerSettings
from checkback_channels.protocol import Channel

_SECONDS = 30


async def channels(running: Mapping[str, Channel]) -> list[Finding]:
    reports = await asyncio.gather(*map(_channel, running.values()))
    return [ok("Channels", ", ".join(running)), *(f for one in reports for f in one)]


async def mcp_servers(declared: Sequence[McpServerSettings]) -> list[Finding]:
    reports = await asyncio.gather(*map(_mcp_server, declared))
    return [finding for report in reports for finding in report]


async def _channel(channel: Channel) -> list[Finding]:
    try:
        async with asyncio.timeout(_SECONDS):
            found = await channel.diagnose()
    except Exception as error:
        detail = f"could not be checked ({type(error).__name__})"
        return [fault(f"Channel {channel.name}", detail, "Check its credentials and the network.")]
    return [ok(d.subject, d.detail) if d.ok else fault(d.subject, d.detail, d.fix) for d in found]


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
        fix = "Correct the name in tools or people_only_tools."
    elif declared.url:
        fix = "Check its url and headers."
    else:
        fix = "Run its command by hand to see why."
    return [fault(subject, server.trouble or "does not answer", fix), *findings]
