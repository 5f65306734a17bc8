"""Makes the tool calls on standard input with the Python MCP SDK. Arguments start the server."""

import asyncio
import json
import os
import sys

from mcp import Client, StdioServerParameters


async def main():
    server = StdioServerParameters(command=sys.argv[1], args=sys.argv[2:], env=dict(os.environ))
    async with Client(server) as client:
        offered = [tool.name for tool in (await client.list_tools()).tools]
        results = {}
        for call in json.load(sys.stdin):
            result = await client.call_tool(call["name"], call["arguments"])
            results[call["name"]] = result.model_dump(mode="json", by_alias=True)
        prompt = await client.get_prompt("trace_and_report", {"path": "shop"})
    text = prompt.messages[0].content.text
    json.dump({"offered": offered, "results": results, "prompt": text}, sys.stdout)


asyncio.run(main())
