import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

import { create } from "@bufbuild/protobuf";

import { action, duration, optionalDuration } from "./actions.js";
import { Connection } from "./connection.js";
import { completed, NotMetError, present, ReceiptError } from "./errors.js";
import * as pb from "./pb.js";
import type { Verifier } from "./receipts.js";
import { loadSettings, localSettings, type Settings } from "./settings.js";
import { Transport, type Request, type Response, type Unary } from "./transport.js";
import * as transfers from "./transfers.js";
import { askForHelp, View, type ActOptions, type Fields, type WaitOptions } from "./view.js";

export interface ConnectOptions {
  /** The name of one desktop of a fleet. */
  desktop?: string;
  /** How long a call waits for a lost server. 30 unless set. */
  retrySeconds?: number;
}

/** Every field that is set must match. `app` and `title` match a part, in any letter case. */
type Selector = Fields<typeof pb.WindowSelectorSchema>;
type ViewOptions = Omit<Fields<typeof pb.ObserveRequestSchema>, "target" | "sessionId">;
interface Abortable {
  signal?: AbortSignal;
}

const WINDOW_POLL_MS = 100;

function settingsFrom(given?: Settings | string): Settings {
  if (typeof given !== "object") return loadSettings(given);
  return given.socket ? { ...localSettings(given.socket), ...given } : given;
}

/**
 * Takes the file that `backseat authorize` printed, or settings such as `{ socket }`, or else the
 * environment. Fails at once if no server answers.
 */
export async function connect(
  settings?: Settings | string,
  { desktop, retrySeconds = 30 }: ConnectOptions = {},
): Promise<Desktop> {
  const whole = { ...settingsFrom(settings), ...(desktop ? { desktop } : {}) };
  return new Desktop(await Connection.open(whole, retrySeconds));
}

/** The names of the desktops behind an address. Empty if it is no fleet's. */
export async function listDesktops(settings?: Settings | string): Promise<string[]> {
  const transport = new Transport({ ...settingsFrom(settings), desktop: undefined });
  try {
    return (await transport.greet("listDesktops", {})).names;
  } finally {
    transport.close();
  }
}

/** Made by `connect`. Every receipt that it returns has been verified. */
export class Desktop implements AsyncDisposable {
  // Truly private, so that logging this object shows no credentials.
  readonly #connection: Connection;
  readonly #sessionId: string;

  constructor(connection: Connection, sessionId = "") {
    this.#connection = connection;
    this.#sessionId = sessionId;
  }

  close(): Promise<void> {
    this.#connection.transport.close();
    return Promise.resolve();
  }

  [Symbol.asyncDispose](): Promise<void> {
    return this.close();
  }

  /** Has the trusted keys, and gives the statement that a receipt signs. */
  get verifier(): Verifier {
    return this.#connection.verifier;
  }

  /** Any unary RPC, by its name. Nothing is verified. */
  call<M extends Unary>(name: M, request: Request<M>): Promise<Response<M>> {
    return this.#connection.call(name, request);
  }

  info(): Promise<pb.GetDesktopResponse> {
    return this.call("getDesktop", {});
  }

  /** Front to back. */
  async windows({ hidden, ...filter }: Selector & { hidden?: boolean } = {}): Promise<pb.Window[]> {
    return (await this.call("listWindows", { filter, includeHidden: hidden })).windows;
  }

  /** Selects at the first observation, and then stays with that window. */
  window(window: Selector | pb.Window, options: ViewOptions = {}): View {
    const value = window.$typeName ? { id: window.id, pid: window.pid } : window;
    return this.#view({ ...options, target: { case: "window", value } });
  }

  /** The main one unless named. Actions on it take the person's pointer and keyboard. */
  display(id?: number, options: ViewOptions = {}): View {
    return this.#view({ ...options, target: { case: "display", value: { id } } });
  }

  /** The frontmost match, once there is one and it has drawn itself. Waits 30 s unless told. */
  async waitForWindow(
    selector: Selector,
    { timeoutSeconds = 30 }: WaitOptions = {},
  ): Promise<View> {
    const deadline = performance.now() + timeoutSeconds * 1000;
    let found;
    while (!(found = (await this.windows(selector))[0])) {
      if (performance.now() >= deadline) {
        throw new NotMetError(`no such window appeared in ${timeoutSeconds} s; see windows()`);
      }
      await sleep(WINDOW_POLL_MS);
    }
    return this.#onceDrawn(found);
  }

  apps(): Promise<pb.ListAppsResponse> {
    return this.call("listApps", {});
  }

  /**
   * Starts an app of the server's policy in the background, and returns its window. Waits 30 s for
   * that unless told, and a minute at most.
   */
  async launch(
    name: string,
    words: string[] = [],
    { timeoutSeconds = 30 }: WaitOptions = {},
  ): Promise<View> {
    const launch = action({ case: "launchApp", value: { name, arguments: words } });
    const refresh = { mode: pb.ObserveMode.PIXELS, maxWait: duration(timeoutSeconds) };
    const { observation, refreshError } = await this.act(launch, { refresh });
    if (observation?.window) return this.#onceDrawn(observation.window);
    const why = refreshError || "if it was running already, take its window with window()";
    throw new NotMetError(`the app has started, but shows no new window: ${why}`);
  }

  quit({ pid, processGeneration }: pb.App | pb.Window, { force = false } = {}) {
    return this.act(action({ case: "quitApp", value: { pid, processGeneration, force } }));
  }

  restore(window: pb.Window): Promise<pb.ActionResult> {
    return this.act(action({ case: "restoreWindow", value: { window } }));
  }

  /** Undefined when it holds no text. */
  async readClipboard(): Promise<string | undefined> {
    return (await this.call("readClipboard", {})).text;
  }

  writeClipboard(text: string): Promise<pb.ActionResult> {
    return this.act(action({ case: "writeClipboard", value: { text } }));
  }

  /**
   * Throws an ActionError unless the steps complete. For actions that need no lease; or with
   * `window`, for any that have no point or element id. Such a request stays the same from one
   * process to the next, so its id can make it run once.
   */
  async act(
    steps: pb.Action | pb.Action[],
    options: Pick<
      ActOptions,
      "askFirst" | "refresh" | "requestId" | "signal" | "stepTimeoutSeconds"
    > & {
      window?: Selector;
    } = {},
  ): Promise<pb.ActionResult> {
    const { signal, stepTimeoutSeconds, askFirst: message, ...fields } = options;
    const askFirst = message === undefined ? undefined : { message };
    const stepTimeout = optionalDuration(stepTimeoutSeconds);
    const request = {
      ...fields,
      actions: [steps].flat(),
      stepTimeout,
      askFirst,
      sessionId: this.#sessionId,
    };
    return completed(await this.#connection.act(request, signal));
  }

  /** The stored result, of any outcome. Waits for an action that still runs. */
  async result(requestId: string): Promise<pb.ActionResult> {
    const key = { case: "requestId", value: requestId } as const;
    const result = present((await this.call("getAction", { key })).result);
    const stated = (await this.#connection.verifierFor(result.receipt)).result(result);
    if (stated.requestId === requestId) return result;
    throw new ReceiptError("the receipt is that of another request");
  }

  async cancel(requestId: string): Promise<void> {
    await this.call("cancelAction", { requestId });
  }

  /** Halts all input by every caller, until `resume`. */
  async stop(note = ""): Promise<pb.StopState> {
    return present((await this.call("stop", { note })).stop);
  }

  /** For a person: never offer it to a model. */
  async resume(): Promise<void> {
    await this.call("resume", {});
  }

  /**
   * Waits until a person has taken over and handed back, 10 minutes unless told, and returns their
   * note. Throws a NotMetError if they say no, or nobody answers.
   */
  askForHelp(message: string, options?: WaitOptions): Promise<string> {
    return askForHelp(this.#connection, { message }, options);
  }

  /** What waits for a person: this caller's own, and what it may answer. */
  async asks(): Promise<pb.Ask[]> {
    return (await this.call("listAsks", {})).asks;
  }

  /** For a person: never offer it to a model. */
  async answer(request: Request<"answer">): Promise<pb.Ask> {
    return present((await this.call("answer", request)).ask);
  }

  async storeSecret(name: string, value: string, apps: string[]): Promise<void> {
    await this.call("storeSecret", { secret: { name, apps }, value });
  }

  async deleteSecret(name: string): Promise<void> {
    await this.call("deleteSecret", { name });
  }

  /** What `actions.typeSecret` can type. */
  async secrets(): Promise<pb.Secret[]> {
    return (await this.call("listSecrets", {})).secrets;
  }

  async files(): Promise<pb.ExchangedFile[]> {
    return (await this.call("listFiles", {})).files;
  }

  /** Copies it into the exchange folder. The answer has the path at which apps find it. */
  putFile(
    path: string,
    { name = basename(path), replace = false } = {},
  ): Promise<pb.ExchangedFile> {
    return transfers.putFile(this.#connection, path, { name, replace });
  }

  fetchFile(name: string, path: string): Promise<pb.ExchangedFile> {
    return transfers.fetchFile(this.#connection, name, path);
  }

  async deleteFile(name: string): Promise<void> {
    await this.call("deleteFile", { name });
  }

  /** Ends a private desktop's apps, and empties their home folder. */
  async reset(): Promise<void> {
    await this.call("resetDesktop", {});
  }

  /** Writes one sealed file, which `backseat verify` checks. */
  exportRun(path: string, request: Request<"exportRun"> = {}): Promise<void> {
    return transfers.exportRun(this.#connection, request, path);
  }

  /** The first event is `watching`; nothing after it is missed unless `dropped` says so. */
  events({ signal }: Abortable = {}): AsyncGenerator<pb.WatchEventsResponse, void> {
    return this.#connection.transport.stream("watchEvents", {}, signal);
  }

  /** Stored actions, oldest first. */
  async *journal(request: Request<"readJournal"> = {}): AsyncGenerator<pb.JournalEntry, void> {
    for await (const message of this.#connection.transport.stream("readJournal", request)) {
      const entry = present(message.entry);
      (await this.#connection.verifierFor(entry.result?.receipt)).entry(entry);
      yield entry;
    }
  }

  async recordings(): Promise<pb.Recording[]> {
    return (await this.call("listRecordings", {})).recordings;
  }

  async stopRecording(recordingId: string): Promise<pb.Recording> {
    return present((await this.call("stopRecording", { recordingId })).recording);
  }

  /** The MP4 file in pieces. With `follow`, until the recording ends. */
  async *fetchRecording(
    recordingId: string,
    { signal, ...options }: Abortable & { offset?: bigint; follow?: boolean } = {},
  ): AsyncGenerator<Uint8Array, void> {
    const request = { recordingId, ...options };
    const pieces = this.#connection.transport.stream("fetchRecording", request, signal);
    for await (const { data } of pieces) yield data;
  }

  async deleteRecording(recordingId: string): Promise<void> {
    await this.call("deleteRecording", { recordingId });
  }

  /** With `claim`, only this session may act on that window. */
  async session(request: Request<"openSession"> = {}): Promise<Session> {
    return new Session(
      this.#connection,
      present((await this.call("openSession", request)).session),
    );
  }

  async #onceDrawn(window: pb.Window): Promise<View> {
    const view = this.window(window);
    await view.waitUntilQuiet(undefined, { timeoutSeconds: 3 }).catch((error: unknown) => {
      // One that animates is ready too.
      if (!(error instanceof NotMetError)) throw error;
    });
    return view;
  }

  #view(options: Fields<typeof pb.ObserveRequestSchema>): View {
    const request = create(pb.ObserveRequestSchema, { ...options, sessionId: this.#sessionId });
    return new View(this.#connection, request);
  }
}

/** The same desktop, with the session's defaults. Closing it leaves the connection open. */
export class Session extends Desktop {
  constructor(
    connection: Connection,
    readonly opened: pb.Session,
  ) {
    super(connection, opened.id);
  }

  override async close(): Promise<void> {
    await this.call("closeSession", { sessionId: this.opened.id });
  }
}
