/**
 * The official MCP client as a host that a test can drive.
 *
 * Usage: mcp_host.js legacy|VERSION COMMAND... Prints the era and the tools, then takes one
 * `{name, arguments}` a line and prints its result. The line `cancel` aborts the last call.
 */

import { argv, stdin } from "node:process";
import { createInterface } from "node:readline";

import { Client, type CallToolRequestParams } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const [era = "", command = "", ...args] = argv.slice(2);
const mode = era === "legacy" ? era : { pin: era };
const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
await client.connect(new StdioClientTransport({ command, args }));

function print(value: unknown): void {
  console.log(JSON.stringify(value));
}

print({
  version: client.getNegotiatedProtocolVersion(),
  instructions: client.getInstructions(),
  ...(await client.listTools()),
});
let lastCall = new AbortController();
for await (const line of createInterface(stdin)) {
  if (line === "cancel") {
    lastCall.abort();
    continue;
  }
  lastCall = new AbortController();
  const options = { signal: lastCall.signal, timeout: 120_000 };
  client
    .callTool(JSON.parse(line) as CallToolRequestParams, options)
    .then(print, (error: unknown) => {
      print({ thrown: String(error) });
    });
}
await client.close();
