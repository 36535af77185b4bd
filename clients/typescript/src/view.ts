import { clone, create, type DescMessage, type MessageInitShape } from "@bufbuild/protobuf";

import * as actions from "./actions.js";
import { newRequestId, type Connection } from "./connection.js";
import { completed, NotMetError, present, RpcError } from "./errors.js";
import * as pb from "./pb.js";

/** The fields of a message, as a plain object. */
export type Fields<D extends DescMessage> = Exclude<MessageInitShape<D>, { $typeName: string }>;

export interface ActOptions {
  foreground?: boolean;
  /** Borrows the idle person's pointer and keyboard for what no background route carries. */
  auto?: boolean;
  unprovenRoute?: string;
  allowContentChange?: boolean;
  /** Refuses a change anywhere in the window, not only in the target's context. */
  guardWholeWindow?: boolean;
  /**
   * The view goes into the dialogs that the batch opens, and out of those that it closes. A locator,
   * a `waitFor` and a `chooseFile` imply it.
   */
  follow?: boolean;
  /** How long each step may wait for its element or condition. */
  stepTimeoutSeconds?: number;
  refresh?: Fields<typeof pb.RefreshSchema>;
  requestId?: string;
  /** Waits for the yes of a person, who is told this. */
  askFirst?: string;
  /** Stops the batch between two events. The error then tells how far it got. */
  signal?: AbortSignal;
}

export interface WaitOptions {
  /** 10 unless set. */
  timeoutSeconds?: number;
}

const TRIES_UNSEEN = 3;
const DEFAULT_WAIT_SECONDS = 10;
const STALE_VIEW = [
  pb.Reason.LEASE_EXPIRED,
  pb.Reason.LEASE_SUPERSEDED,
  pb.Reason.WINDOW_MOVED,
  pb.Reason.CONTENT_CHANGED,
  pb.Reason.ELEMENT_STALE,
  pb.Reason.FOCUS_CHANGED,
];
const LEASE_ENDED = [
  pb.Reason.LEASE_UNKNOWN,
  pb.Reason.LEASE_CONSUMED,
  pb.Reason.LEASE_EXPIRED,
  pb.Reason.LEASE_SUPERSEDED,
  pb.Reason.STOPPED,
  pb.Reason.TAKEN_OVER,
  // It may have run out while the person was asked.
  pb.Reason.APPROVAL_TIMED_OUT,
  pb.Reason.APPROVAL_VOID,
];

export async function askForHelp(
  connection: Connection,
  about: Pick<Fields<typeof pb.AskForHelpRequestSchema>, "message" | "window">,
  { timeoutSeconds = 600 }: WaitOptions = {},
): Promise<string> {
  const request = {
    ...about,
    requestId: newRequestId(),
    timeout: actions.duration(timeoutSeconds),
  };
  for (;;) {
    const { state, answeredBy, note } = present((await connection.call("askForHelp", request)).ask);
    if (state === pb.AskState.YES) return note;
    if (state === pb.AskState.NO)
      throw new NotMetError(`${answeredBy} said no: ${JSON.stringify(note)}`);
    if (state === pb.AskState.WAITING) continue;
    throw new NotMetError(
      `nobody helped in ${timeoutSeconds} s; they do that in \`backseat console\``,
    );
  }
}

/**
 * One window or display. Each action spends the latest observation and keeps the next, so calls take
 * turns. An action that waited behind a failed call is not sent. A wait lets later calls pass.
 */
export class View {
  readonly #connection: Connection;
  readonly #held = new Set<string>();
  #lease?: pb.Observation;
  #previousId = "";
  #lastTurn: Promise<unknown> = Promise.resolve();
  #failures = 0;

  constructor(
    connection: Connection,
    /** What each observation asks for. It may be changed. */
    readonly options: pb.ObserveRequest,
  ) {
    this.#connection = connection;
  }

  /** The one that the next action will spend. Observes if there is none. */
  observation(): Promise<pb.Observation> {
    return this.#inTurn(() => this.#lease ?? this.#observe());
  }

  observe(): Promise<pb.Observation> {
    return this.#inTurn(() => this.#observe());
  }

  async #observe(): Promise<pb.Observation> {
    // A hold passes only to the lease that an action returns.
    if (this.#held.size > 0) await this.#send([actions.wait(0)], {});
    if (this.#held.size > 0 && this.#lease) return this.#lease;
    const request = clone(pb.ObserveRequestSchema, this.options);
    // Elements that are still there keep their ids.
    (request.tree ??= create(pb.TreeOptionsSchema)).previousObservationId = this.#previousId;
    const seen = await this.#connection.observe(request);
    this.#keep(seen);
    return seen;
  }

  /** Captures a region of the latest observation anew, at native size. Only looks. */
  async zoom(
    region: MessageInitShape<typeof pb.RectSchema>,
    image: Fields<typeof pb.ImageOptionsSchema> = {},
  ): Promise<pb.Observation> {
    const { mode, sessionId } = this.options;
    const value = { observationId: (await this.observation()).id, region };
    const target = { case: "zoom", value } as const;
    return this.#connection.observe({ target, mode, image, sessionId, leaseTtl: {} });
  }

  /**
   * The one element of that role whose name holds `name`, waiting for it to appear. A whole name
   * beats a part of one, and an element that shows beats one that does not.
   */
  async find(role = "", name = "", options: WaitOptions = {}): Promise<pb.Element> {
    const deadline = performance.now() + (options.timeoutSeconds ?? DEFAULT_WAIT_SECONDS) * 1000;
    for (let seen = await this.observation(); ; seen = await this.observe()) {
      const found = bestMatches(seen, role, name);
      if (found.length > 1) {
        const some = found.slice(0, 10).map((one) => `${one.id} ${JSON.stringify(one.name)}`);
        throw new NotMetError(`${found.length} elements match; say more: ${some.join(", ")}`);
      }
      if (found[0]) return found[0];
      const timeoutSeconds = (deadline - performance.now()) / 1000;
      if (timeoutSeconds <= 0 || seen.mode !== pb.ObserveMode.ACCESSIBILITY) {
        const why = seen.treeProblem?.message ?? "see the observation's elements";
        throw new NotMetError(`no element matches ${JSON.stringify({ role, name })}; ${why}`);
      }
      await this.waitFor({ case: "elementAppears", value: { role, name } }, { timeoutSeconds });
    }
  }

  /** All the text of the one element that matches, or of the window. Only looks. */
  async read(locator = actions.locator({})): Promise<string> {
    await this.#lastTurn;
    const seen = await this.#connection.observe({
      target: this.options.target,
      image: { omitData: true },
      tree: { read: locator, omitElements: true },
      leaseTtl: {},
    });
    return seen.elementText;
  }

  /** Sends a batch at most once. Throws an ActionError unless it completes. */
  act(steps: pb.Action | pb.Action[], options: ActOptions = {}): Promise<pb.ActionResult> {
    const failures = this.#failures;
    return this.#inTurn(async () => {
      if (this.#failures !== failures) {
        throw new NotMetError("an earlier call on this view has failed, so nothing was sent");
      }
      // Nobody has seen an observation that is taken here, so a fresher one is as good.
      for (let tries = this.#lease || options.requestId ? 1 : TRIES_UNSEEN; ; tries--) {
        const result = await this.#send([steps].flat(), options);
        const stale = result.outcome === pb.Outcome.REFUSED && STALE_VIEW.includes(result.reason);
        if (!stale || tries === 1) return completed(result);
      }
    });
  }

  async click(target: actions.Target, options?: actions.ClickOptions): Promise<pb.ActionResult> {
    return this.act(actions.click(target, options));
  }

  type(text: string): Promise<pb.ActionResult> {
    return this.act(actions.typeText(text));
  }

  press(...chords: string[]): Promise<pb.ActionResult> {
    return this.act(chords.map((chord) => actions.pressKey(chord)));
  }

  setValue(element: actions.Element, value: string | number | boolean): Promise<pb.ActionResult> {
    return this.act(actions.setValue(element, value));
  }

  /** As `Desktop.askForHelp`, about this window. The next action observes anew. */
  async askForHelp(message: string, options?: WaitOptions): Promise<string> {
    await this.release();
    const { target } = this.options;
    const window = target.case === "window" ? target.value : undefined;
    return askForHelp(this.#connection, { message, window }, options);
  }

  menu(...path: string[]): Promise<pb.ActionResult> {
    return this.act(actions.selectMenu(...path));
  }

  /** Gives up the lease, and lets up what is held. */
  release(): Promise<void> {
    return this.#inTurn(async () => {
      const lease = this.#lease;
      this.#forget();
      if (lease) await this.#connection.call("release", { observationId: lease.id });
    });
  }

  /** Throws a NotMetError unless the condition is met. The next action observes anew. */
  async waitFor(
    kind: MessageInitShape<typeof pb.ConditionSchema>["kind"],
    { timeoutSeconds = DEFAULT_WAIT_SECONDS }: WaitOptions = {},
  ): Promise<pb.WaitForResponse> {
    await this.#lastTurn;
    const { target } = this.options;
    const response = await this.#connection.call("waitFor", {
      window: target.case === "window" && kind?.case !== "windowAppears" ? target.value : undefined,
      condition: { kind },
      timeout: actions.duration(timeoutSeconds),
    });
    if (response.answer !== pb.WaitAnswer.MET) throw new NotMetError(response.message);
    await this.#inTurn(() => {
      if (this.#held.size === 0) this.#forget();
    });
    return response;
  }

  /** In the title, or in an element's name or value. */
  async waitForText(text: string, options: WaitOptions & { gone?: boolean } = {}): Promise<void> {
    await this.waitFor(
      { case: options.gone ? "textDisappears" : "textAppears", value: text },
      options,
    );
  }

  async waitUntilQuiet(seconds = 0.3, options?: WaitOptions): Promise<void> {
    await this.waitFor({ case: "windowQuiet", value: actions.duration(seconds) }, options);
  }

  /** The picture, whenever it changes. Ends when the window closes. */
  async *frames({
    signal,
    ...options
  }: Omit<Fields<typeof pb.StreamFramesRequestSchema>, "target"> & {
    signal?: AbortSignal;
  } = {}): AsyncGenerator<pb.Frame, void> {
    const request = { ...options, target: this.#target() };
    for await (const { kind } of this.#connection.transport.stream(
      "streamFrames",
      request,
      signal,
    )) {
      if (kind.case === "frame") yield kind.value;
      else if (kind.case === "end" && kind.value.reason !== pb.StreamEndReason.TARGET_GONE) {
        throw new RpcError("ABORTED", pb.StreamEndReason[kind.value.reason], kind.value.message);
      }
    }
  }

  /** It runs until `Desktop.stopRecording`, also after this process has ended. */
  async startRecording(
    options: Omit<Fields<typeof pb.StartRecordingRequestSchema>, "target"> = {},
  ): Promise<pb.Recording> {
    const request = { requestId: newRequestId(), ...options, target: this.#target() };
    return present((await this.#connection.call("startRecording", request)).recording);
  }

  #inTurn<T>(work: () => T | Promise<T>): Promise<T> {
    const done = this.#lastTurn.then(work);
    this.#lastTurn = done.catch(() => this.#failures++);
    return done;
  }

  #target() {
    const { target } = this.options;
    return target.case === "zoom" ? undefined : target;
  }

  #keep(seen: pb.Observation): void {
    this.#lease = seen;
    this.#previousId = seen.id;
    if (!seen.window) return;
    // A title changes, and a dialog of the same app may come in front.
    const value = create(pb.WindowSelectorSchema, { id: seen.window.id, pid: seen.window.pid });
    this.options.target = { case: "window", value };
  }

  #forget(): void {
    this.#lease = undefined;
    this.#held.clear();
  }

  async #send(steps: pb.Action[], options: ActOptions): Promise<pb.ActionResult> {
    const otherwise = options.auto ? pb.Delivery.AUTO : undefined;
    const request = {
      observationId: (this.#lease ?? (await this.#observe())).id,
      actions: steps,
      requestId: options.requestId,
      delivery: options.foreground ? pb.Delivery.FOREGROUND : otherwise,
      unprovenRoute: options.unprovenRoute,
      allowContentChange: options.allowContentChange,
      guardWholeWindow: options.guardWholeWindow,
      follow: options.follow,
      stepTimeout: actions.optionalDuration(options.stepTimeoutSeconds),
      askFirst: options.askFirst === undefined ? undefined : { message: options.askFirst },
      refresh: { mode: this.options.mode, ...options.refresh },
    };
    const result = await this.#connection.act(request, options.signal);
    const refused = result.outcome === pb.Outcome.REFUSED;
    if (result.outcome === pb.Outcome.COMPLETED) this.#noteHolds(steps);
    else if (!refused) this.#held.clear();
    if (result.observation) this.#keep(result.observation);
    else if (!refused || LEASE_ENDED.includes(result.reason)) this.#forget();
    return result;
  }

  #noteHolds(steps: pb.Action[]): void {
    const button = (number: pb.Button) => `button ${number || pb.Button.LEFT}`;
    for (const { kind } of steps) {
      if (kind.case === "buttonDown") this.#held.add(button(kind.value.button));
      else if (kind.case === "buttonUp") this.#held.delete(button(kind.value.button));
      else if (kind.case === "keyDown") this.#held.add(kind.value.key.toLowerCase());
      else if (kind.case === "keyUp") this.#held.delete(kind.value.key.toLowerCase());
    }
  }
}

function bestMatches(seen: pb.Observation, role: string, name: string): pb.Element[] {
  const wanted = name.toLowerCase();
  const rank = ({ name, states }: pb.Element) =>
    (wanted && name.toLowerCase() === wanted ? 2 : 0) +
    (states.includes("hidden") || states.includes("offscreen") ? 0 : 1);
  const matches = seen.elements.filter(
    (one) => (!role || one.role === role) && one.name.toLowerCase().includes(wanted),
  );
  const best = Math.max(...matches.map(rank));
  return matches.filter((one) => rank(one) === best);
}
