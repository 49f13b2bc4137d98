"""The channels and the MCP servers. Nothing is posted and no tool is called."""

import asyncio
from collections.abc import Mapping, Sequence

from checkback.cli.doctor.finding import Finding, fault, ok
from checkback.settings.declared import McpServerSettings
from checkback_channels.protocol import Channel

_SECONDS = 30


async def channels(running: Mapping[str, Channel]) -> list[Finding]:
    reports = await asyncio.gather(*map(_channel, running.values()))
    return [ok("Channels", ", ".join(running)), *(f for one in reports for f in one)]


async def mcp_servers(declared: Sequence[McpServerSettings]) -> list[Finding]:
    return await asyncio.gather(*map(_mcp_server, declared))


async def _channel(channel: Channel) -> list[Finding]:
    try:
        async with asyncio.timeout(_SECONDS):
            found = await channel.diagnose()
    except Exception as error:
        detail = f"could not be checked ({type(error).__name__})"
        return [fault(f"Channel {channel.name}", detail, "Check its credentials and the network.")]
    return [ok(d.subject, d.detail) if d.ok else fault(d.subject, d.detail, d.fix) for d in found]


async def _mcp_server(declared: McpServerSettings) -> Finding:
    from checkback.tools.mcp.server import McpServer

    subject, server = f"MCP server {declared.name}", McpServer(declared)
    try:
        tools = await server.tools()
    finally:
        await server.close()
    if len(tools) == len(declared.allowed_tools):
        return ok(subject, f"offers {', '.join(declared.allowed_tools)}")
    if server.trouble.startswith("has no tool"):
        return fault(subject, server.trouble, "Correct the name in tools or people_only_tools.")
    fix = "Check its url and headers." if declared.url else "Run its command by hand to see why."
    return fault(subject, server.trouble or "does not answer", fix)
