"""An MCP server over stdio with the schemas and results that the SDK's own server never makes."""

import json
import sys

TEXT = {"type": "string"}
SCHEMAS = {
    "find": {  # with no type
        "required": None,
        "anyOf": [
            {"properties": {"id": TEXT, "$top": {"type": "integer"}}, "required": ["id"]},
            {"properties": {"name": TEXT}, "required": ["name"]},
        ],
    },
    "broken": {"type": "object", "properties": {"a": {"type": "text"}}},
    "answer": {"type": "object", "properties": {"with": {"type": "object"}}},
}


def answer(method, given):
    if method == "initialize":
        about = {"capabilities": {}, "serverInfo": {"name": "odd", "version": "1"}}
        return {"result": {"protocolVersion": given["protocolVersion"], **about}}
    if method == "tools/list":
        unkept = {"outputSchema": {"type": "object", "required": ["never_sent"]}}
        tools = [{"name": name, "inputSchema": schema} | unkept for name, schema in SCHEMAS.items()]
        return {"result": {"tools": tools}}
    if method != "tools/call":
        return {"error": {"code": -32601, "message": "unknown"}}
    if given["name"] == "answer":
        return given["arguments"]["with"]
    return {"result": {"content": [{"type": "text", "text": json.dumps(given["arguments"])}]}}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            body = answer(request["method"], request.get("params"))
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **body}), flush=True)
