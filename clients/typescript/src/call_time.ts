/** How long to wait for an answer. The command line and the Python package use the same rule. */

import { env } from "node:process";

import { isMessage, type Message } from "@bufbuild/protobuf";
import type { Duration } from "@bufbuild/protobuf/wkt";

import { SettingsError } from "./errors.js";
import * as pb from "./pb.js";

const LONGEST_SECONDS = 7 * 86_400;
const COMMANDS: readonly pb.Action["kind"]["case"][] = [
  "closeWindow",
  "focusWindow",
  "launchApp",
  "minimizeWindow",
  "moveWindow",
  "paste",
  "quitApp",
  "resizeWindow",
  "restoreWindow",
  "writeClipboard",
];

/** The seconds that every call gets. */
export function callTimeout(): number {
  const seconds = env.BACKSEAT_CALL_TIMEOUT ? Number(env.BACKSEAT_CALL_TIMEOUT) : 60;
  if (seconds > 0 && seconds <= 86_400) return seconds;
  throw new SettingsError("BACKSEAT_CALL_TIMEOUT takes seconds, above 0 and up to 86400");
}

/** The seconds that a server that is well may spend on this request's own work, beyond those. */
export function workTime(request: Message): number {
  if (isMessage(request, pb.WaitForRequestSchema)) {
    return request.timeout ? secondsOf(request.timeout) : 10;
  }
  if (isMessage(request, pb.AskForHelpRequestSchema))
    return request.wait ? secondsOf(request.wait) : 30;
  // It waits for an action that still runs, whose length it does not know.
  if (isMessage(request, pb.GetActionRequestSchema)) return 360;
  if (!isMessage(request, pb.ActRequestSchema)) return 0;
  const settling = Math.max(
    1,
    secondsOf(request.refresh?.minWait),
    secondsOf(request.refresh?.maxWait),
  );
  let time = settling;
  for (const step of request.actions) {
    time += 1.5 + eventsOf(step) / 100 + pauseOf(step);
    if (COMMANDS.includes(step.kind.case)) time += 10 + settling;
  }
  // Any step may wait for its element or condition, and then for a dialog.
  const waiting = request.stepTimeout ? secondsOf(request.stepTimeout) : 10;
  if (request.follow || request.window || request.actions.some(looksFirst)) {
    for (const { kind } of request.actions) {
      if (kind.case === "wait") continue;
      time += (kind.case === "chooseFile" ? 2 : 1) * (waiting + settling + 10);
    }
  }
  return Math.min(time, LONGEST_SECONDS);
}

function looksFirst({ kind }: pb.Action): boolean {
  if (kind.case === "waitFor" || kind.case === "chooseFile") return true;
  if (!kind.value) return false;
  if ("target" in kind.value) return kind.value.target.case === "locator";
  return "locator" in kind.value && kind.value.locator !== undefined;
}

function secondsOf(wait?: Duration): number {
  // The server turns a longer wait down at once.
  return wait ? Math.min(Math.max(Number(wait.seconds) + wait.nanos / 1e9, 0), 300) : 0;
}

function pauseOf({ kind }: pb.Action): number {
  if (kind.case === "wait") return secondsOf(kind.value.duration);
  return kind.case === "pressKey" ? secondsOf(kind.value.hold) : 0;
}

function eventsOf({ kind }: pb.Action): number {
  if (kind.case === "typeText" || kind.case === "insertText") return kind.value.text.length;
  if (kind.case === "setValue") return kind.value.value.length;
  if (kind.case === "drag") return kind.value.path.length;
  if (kind.case === "scroll") return Math.abs(kind.value.dx) + Math.abs(kind.value.dy);
  return kind.case === "click" ? 20 * kind.value.count : 0;
}
