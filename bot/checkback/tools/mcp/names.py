"""What a server's tool is called here. The simulator needs this too, without the SDK."""

import re


def for_models(name: str) -> str:
    """MCP allows dots and long names; providers refuse the whole request for one."""
    return re.sub(r"[^A-Za-z0-9_-]", "_", name)[:64]
