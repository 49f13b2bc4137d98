"""A real MCP server. Run as a script, it speaks over stdio."""

import asyncio
import os

from mcp.server.mcpserver import MCPServer


def build(log):
    server = MCPServer("deploys", log_level="ERROR")

    @server.tool(name="deploy.status")
    def status(service: str) -> str:
        """The state of a service's deploy."""
        return f"{service} is live"

    @server.tool()
    def roll_back(service: str) -> str:
        log.append(f"rolled back {service}")
        return "done"

    @server.tool()
    def drop_database() -> str:
        log.append("dropped")
        return "done"

    @server.tool()
    async def hang() -> str:
        await asyncio.Event().wait()

    @server.tool()
    def environment() -> dict:
        seen = {name: os.environ.get(name) for name in ("TOKEN", "OTHER_SECRET")}
        return seen | {"length": len(seen["TOKEN"]), "pid": os.getpid()}

    @server.tool()
    def crash() -> str:
        os._exit(1)

    return server


if __name__ == "__main__":
    build([]).run()
