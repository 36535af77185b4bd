// Usage: node cua_driver.mjs PATH-OF-THE-SDK
// Calls cua-driver in this process. Each line of input is a list of [tool, arguments]; the answer
// is the last tool's result, and the time of the calls alone.
import { createInterface } from "node:readline";
import { pathToFileURL } from "node:url";

const { CuaDriver } = await import(pathToFileURL(process.argv[2]).href);
const driver = CuaDriver.create(undefined);
for await (const line of createInterface({ input: process.stdin })) {
  const calls = JSON.parse(line);
  const start = performance.now();
  let result;
  for (const [tool, values] of calls) {
    result = await driver.callTool(tool, JSON.stringify(values));
    if (result.isError) break;
  }
  const ms = performance.now() - start;
  const error = result.isError ? result.text : null;
  const facts = JSON.parse(result.structuredJson ?? "{}");
  console.log(JSON.stringify({ ms, error, facts, image: result.images[0]?.dataBase64 }));
}
await driver.shutdown();
