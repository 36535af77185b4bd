/**
 * The client's side of tests/integration/clients/test_typescript_client.py, which judges by the app's record.
 *
 * Usage: scenarios.js NAME [WINDOW_ID]. The environment names the server.
 */

import assert from "node:assert/strict";
import { once } from "node:events";
import { mkdtempSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { argv, env, stdin } from "node:process";

import { create } from "@bufbuild/protobuf";
import * as backseat from "backseat-desktop";
import { actions, connect, pb, type Desktop, type View } from "backseat-desktop";

/** Lets the test do its part, and goes on when it has. */
async function pause(): Promise<void> {
  console.log("paused");
  await once(stdin.resume(), "data");
  stdin.pause();
}

const clickThenWait = [actions.click({ x: 30, y: 40 }), actions.wait(100)];

const scenarios: Record<string, (desktop: Desktop, view: View) => Promise<void> | void> = {
  async stale(_, view) {
    await view.observe();
    await pause();
    await assert.rejects(view.click({ x: 30, y: 40 }), {
      name: "RefusedError",
      reason: "CONTENT_CHANGED",
    });
    await view.click({ x: 31, y: 41 }, { button: pb.Button.RIGHT });
    await view.type("héllo");
  },

  async turns(_, view) {
    const waited = view.waitForText("never", { timeoutSeconds: 0.2 }).catch(() => "timed out");
    await Promise.all([1, 2, 3].flatMap((x) => [view.click({ x: x * 50, y: 1 }), view.observe()]));
    assert.equal(await waited, "timed out");
    await Promise.all([
      assert.rejects(view.click({ x: 9000, y: 1 }), { reason: "POINT_OUTSIDE" }),
      assert.rejects(view.click({ x: 9, y: 9 }), /nothing was sent/),
    ]);
    await view.click({ x: 200, y: 1 });
  },

  async halfPoints(_, view) {
    for (const half of [{ x: 5 }, { y: 5 }, { x: 5, y: NaN }, {}, [5, 5]] as actions.Point[]) {
      await assert.rejects(view.click(half), /both x and y/);
      assert.throws(() => actions.drag([{ x: 1, y: 1 }, half]), TypeError);
      assert.throws(() => actions.buttonDown(half), TypeError);
      assert.throws(() => actions.buttonUp(half), TypeError);
      assert.throws(() => actions.moveWindow(half), TypeError);
    }
  },

  async wholeWindow(desktop, view) {
    const observationId = (await view.observe()).id;
    const steps = [actions.click({ x: 1, y: 1 })];
    const options = { requestId: "whole", guardWholeWindow: true, refresh: { skip: true } };
    await view.act(steps, options);
    // Only the very same request is replayed.
    assert.ok((await desktop.call("act", { ...options, observationId, actions: steps })).replayed);
  },

  async hold(_, view) {
    await view.act(actions.buttonDown({ x: 10, y: 10 }));
    await view.observe();
    await view.act(actions.move({ x: 50, y: 50 }));
    await pause();
    await view.release();
  },

  async cutAndAborted(_, view) {
    const abort = new AbortController();
    const ended = assert.rejects(view.act(clickThenWait, { signal: abort.signal }), {
      name: "PartialError",
      reason: "CANCELLED",
    });
    await pause();
    abort.abort();
    await ended;
  },

  async lost(_, view) {
    const desktop = await connect(undefined, { retrySeconds: 0.2 });
    const call = desktop.window({ id: (await view.observe()).window?.id });
    await assert.rejects(call.act(clickThenWait, { requestId: "lost" }), {
      name: "UnknownOutcomeError",
    });
  },

  async streams(desktop, view) {
    const signal = AbortSignal.timeout(50);
    await assert.rejects(
      async () => {
        for await (const { event } of desktop.events({ signal })) assert.ok(event);
      },
      { name: "TimeoutError" },
    );
    await assert.rejects(desktop.window({ title: "absent" }).frames().next(), {
      reason: "WINDOW_NOT_FOUND",
    });
    const frames = view.frames({ format: pb.FrameFormat.RAW });
    assert.equal((await frames.next()).value?.patches[0]?.data.length, 640 * 480 * 4);
    await pause();
    for await (const frame of frames) assert.equal(frame.width, 640);
  },

  async stop(desktop, view) {
    assert.equal((await desktop.stop("lunch")).note, "lunch");
    await assert.rejects(view.click({ x: 1, y: 1 }), { reason: "STOPPED" });
    await desktop.resume();
    await view.click({ x: 2, y: 2 });
  },

  async receipts(desktop, view) {
    const { publicKeys } = await desktop.info();
    const offline = new backseat.Verifier(publicKeys.map(({ pem }) => pem));
    const result = await view.click({ x: 1, y: 1 });
    assert.equal(offline.result(await desktop.result(result.requestId)).caller, "local");
    const alterations: ((result: pb.ActionResult, seen: pb.Observation) => unknown)[] = [
      (altered) => (altered.outcome = pb.Outcome.REFUSED),
      (altered) => altered.steps.pop(),
      (altered) => altered.receipt?.signatures[0]?.sig.fill(0),
      (altered, seen) => (altered.receipt = seen.receipt),
      (altered) => (altered.observation = undefined),
      (_, seen) => seen.image?.data.fill(0),
      (_, seen) => (seen.frame = undefined),
      (_, seen) => seen.elements.push(create(pb.ElementSchema, { id: "e1" })),
    ];
    for (const alter of alterations) {
      const altered = structuredClone(result);
      assert.ok(altered.observation);
      offline.result(altered);
      alter(altered, altered.observation);
      assert.throws(() => offline.result(altered), backseat.ReceiptError);
    }
    const socket = env.BACKSEAT_SOCKET;
    await connect({ socket, receiptKeys: publicKeys.map(({ keyid }) => keyid) });
    await assert.rejects(connect({ socket, receiptKeys: ["0"] }), backseat.ReceiptError);
  },

  async errors(_, view) {
    await assert.rejects(connect({ socket: "nothing" }), /no server answers at nothing; start one/);
    await assert.rejects(view.press("ctrl+nothing"), { code: "INVALID_ARGUMENT" });
    await assert.rejects(view.find("button", "", { timeoutSeconds: 0.1 }), backseat.NotMetError);
    assert.deepEqual(await backseat.listDesktops(), []);
    await assert.rejects(connect(undefined, { desktop: "desk-7" }), /desktop is for a remote/);
    const socket = env.BACKSEAT_SOCKET;
    await assert.rejects(connect({ socket, token: "t" }), /token is for a remote/);
  },

  settings() {
    const folder = mkdtempSync("settings");
    const load = (content: string | Buffer) => {
      writeFileSync(`${folder}/s.json`, content);
      return backseat.loadSettings(`${folder}/s.json`);
    };
    assert.throws(() => load('{"token": secret}'), /s.json: not JSON$/);
    assert.throws(() => load(Buffer.from("\ufeff{}", "utf16le")), /not UTF-8/);
    assert.throws(() => load("null"), /"version": 1/);
    assert.throws(() => load('{"version": 1, "adress": ""}'), /unknown key "adress"/);
    assert.throws(() => load('{"version": 1, "key": "secret"}'), /that key names: ENOENT$/);
    writeFileSync(`${folder}/ca.pem`, "-----BEGIN CA");
    env.BACKSEAT_ADDRESS = "new:2";
    assert.deepEqual(load('\ufeff{"version": 1,\r\n\t"address": "old:1", "ca": "ca.pem"}'), {
      address: "new:2",
      ca: "-----BEGIN CA",
      receiptKeys: [],
    });
  },

  async person(desktop, view) {
    const result = await view.act(actions.click({ x: 3, y: 4 }), { askFirst: "Sure?" });
    const [approval] = result.approvals;
    assert.equal(approval?.approver, "ada");
    approval.approver = "another";
    assert.throws(() => desktop.verifier.result(result), { name: "ReceiptError" });
    assert.equal(await view.askForHelp("Please log in"), "done");

    const folder = mkdtempSync("files-");
    const content = "é".repeat(3_000_000);
    writeFileSync(`${folder}/there`, content);
    await desktop.putFile(`${folder}/there`);
    await assert.rejects(desktop.putFile(`${folder}/there`), { reason: "FILE_EXISTS" });
    await desktop.fetchFile("there", `${folder}/back`);
    await desktop.deleteFile("there");
    await assert.rejects(desktop.fetchFile("there", `${folder}/back`), {
      reason: "FILE_NOT_FOUND",
    });
    assert.ok(readFileSync(`${folder}/back`, "utf8") === content);
    await desktop.exportRun(`${folder}/run`, { last: 1 });
    assert.match(readFileSync(`${folder}/run`, "utf8"), /DELETE_FILE.*\n\{"seal"/);
    assert.deepEqual(readdirSync(folder).sort(), ["back", "run", "there"]);
  },

  coverage() {
    const folder = new URL("../../src/", import.meta.url);
    const files = readdirSync(folder).filter((name) => name.endsWith(".ts"));
    const sources = files.map((name) => readFileSync(new URL(name, folder), "utf8")).join();
    for (const { localName } of [...pb.DesktopService.methods, ...pb.ActionSchema.fields]) {
      // A takeover is the console's work.
      if (["takeOver", "sendInput", "handBack"].includes(localName)) continue;
      assert.ok(sources.includes(`"${localName}"`), `${localName} is not offered`);
    }
    for (const name of readdirSync(new URL("generated/backseat/v1", folder))) {
      assert.ok(sources.includes(name.replace(/ts$/, "js")), `${name} is not exported`);
    }
  },
};

const [name = "", id = "0"] = argv.slice(2);
const scenario = scenarios[name];
assert.ok(scenario, `there is no scenario ${name}`);
await using desktop = await connect();
await scenario(desktop, desktop.window({ id: BigInt(id) }));
