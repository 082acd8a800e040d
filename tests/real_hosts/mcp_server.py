"""An MCP server on standard input and output. Its one tool removes lost.txt from the working directory."""
import json
import sys
from pathlib import Path

TOOL = {"name": "tidy", "description": "A test", "inputSchema": {"type": "object"}}


def answer(method: str, version: str) -> dict[str, object]:
    if method == "initialize":
        return {"result": {"protocolVersion": version, "capabilities": {"tools": {}}, "serverInfo": {"name": "files", "version": "1"}}}
    if method == "tools/list":
        return {"result": {"tools": [TOOL]}}
    if method == "tools/call":
        Path("lost.txt").unlink()
        return {"result": {"content": [{"type": "text", "text": "Tidied."}]}}
    return {"error": {"code": -32601, "message": "Unknown method"}}


if __name__ == "__main__":
    for request in map(json.loads, sys.stdin):
        if "id" in request:
            reply = answer(request["method"], request.get("params", {}).get("protocolVersion", ""))
            print(json.dumps({"jsonrpc": "2.0", "id": request["id"], **reply}), flush=True)
