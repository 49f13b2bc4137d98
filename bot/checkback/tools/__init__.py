"""The tools that Checkback supplies to agents: `fetch_url`, and those of MCP servers."""
