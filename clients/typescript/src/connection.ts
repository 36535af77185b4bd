/** Calls that are repeated while that is safe, and whose receipts are verified. */

import { randomBytes } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";

import { create } from "@bufbuild/protobuf";

import { present, ReceiptError, RpcError, UnknownOutcomeError } from "./errors.js";
import * as pb from "./pb.js";
import { keyId, Verifier } from "./receipts.js";
import type { Settings } from "./settings.js";
import { Transport, type Request, type Response, type Unary } from "./transport.js";

const CANCEL_EVERY_MS = 100;
const ASK_MS = 2000;
/** A repeat could undo a newer stop or newer work, or be refused the window that it has claimed. */
const NEVER_REPEATED: readonly Unary[] = ["resume", "resetDesktop", "openSession"];
/** The codes with which the server turns a request down before it acts. */
const NOTHING_SENT = [
  "FAILED_PRECONDITION",
  "INVALID_ARGUMENT",
  "NOT_FOUND",
  "PERMISSION_DENIED",
  "RESOURCE_EXHAUSTED",
  "UNAUTHENTICATED",
  "UNIMPLEMENTED",
];

export function newRequestId(): string {
  return `ts-${randomBytes(12).toString("hex")}`;
}

export class Connection {
  verifier = new Verifier([]);

  private constructor(
    readonly transport: Transport,
    private readonly pinned: readonly string[],
    private readonly retryMs: number,
  ) {}

  static async open(settings: Settings, retrySeconds: number): Promise<Connection> {
    const transport = new Transport(settings);
    try {
      const connection = new Connection(transport, settings.receiptKeys ?? [], retrySeconds * 1000);
      connection.#trust(await transport.greet("getDesktop", {}));
      return connection;
    } catch (error) {
      transport.close();
      throw error;
    }
  }

  /** Every try that fails is added to `failures`. */
  async call<M extends Unary>(
    name: M,
    request: Request<M>,
    failures: RpcError[] = [],
  ): Promise<Response<M>> {
    for (let deadline; ;) {
      try {
        return await this.transport.call(name, request);
      } catch (error) {
        if (!(error instanceof RpcError)) throw error;
        failures.push(error);
        deadline ??= performance.now() + this.retryMs;
        const lost = error.code === "UNAVAILABLE" && !NEVER_REPEATED.includes(name);
        if (!(lost || error.reason === "RATE_LIMITED") || performance.now() >= deadline)
          throw error;
      }
      await sleep(Math.min(1000, 100 * failures.length));
    }
  }

  async observe(request: Request<"observe">): Promise<pb.Observation> {
    const seen = present((await this.call("observe", request)).observation);
    (await this.verifierFor(seen.receipt)).observation(seen);
    return seen;
  }

  /** Returns a result of any outcome. An RpcError means that nothing was sent. */
  async act(given: Request<"act">, signal?: AbortSignal): Promise<pb.ActionResult> {
    signal?.throwIfAborted();
    const request = create(pb.ActRequestSchema, given);
    request.requestId ||= newRequestId();
    // A server that has no approvals would skip the field, and act.
    if (request.askFirst) await this.call("listAsks", {});
    const result = await this.#send(request, signal);
    const stated = (await this.verifierFor(result.receipt)).result(result);
    // For a window that was named, the receipt has the server's own first look.
    const isOnLease =
      request.window !== undefined || stated.observationId === request.observationId;
    if (stated.requestId !== request.requestId || !isOnLease) {
      throw new ReceiptError("the receipt is that of another request");
    }
    return result;
  }

  /** Reads the desktop's keys again if they may have been rotated. */
  async verifierFor(receipt?: pb.Receipt): Promise<Verifier> {
    if (this.verifier.knowsSigner(receipt)) return this.verifier;
    const desktop = await this.call("getDesktop", {}).catch((cause: unknown) => {
      throw new ReceiptError("the receipt's key cannot be looked up", { cause });
    });
    this.#trust(desktop);
    return this.verifier;
  }

  async #send(request: pb.ActRequest, signal?: AbortSignal): Promise<pb.ActionResult> {
    const { requestId } = request;
    const failures: RpcError[] = [];
    // Over and over, since a cancel can overtake the request. The action's answer tells the rest.
    const canceller = setInterval(() => {
      if (signal?.aborted)
        this.transport.call("cancelAction", { requestId }).catch(() => undefined);
    }, CANCEL_EVERY_MS);
    try {
      return await this.#actWhileAsking(request, failures);
    } catch (cause) {
      if (failures.every(({ code }) => NOTHING_SENT.includes(code))) throw cause;
      const message = `no answer came (${String(cause)}); ask later with result("${requestId}")`;
      const { UNKNOWN: outcome } = pb.Outcome;
      const unanswered = { outcome, reason: pb.Reason.SERVICE_LOST, requestId, message };
      throw new UnknownOutcomeError(create(pb.ActionResultSchema, unanswered), { cause });
    } finally {
      clearInterval(canceller);
    }
  }

  /** It gets its time again while it waits for a person, and once after that. */
  async #actWhileAsking(request: pb.ActRequest, failures: RpcError[]): Promise<pb.ActionResult> {
    for (let ended = 0; ;) {
      try {
        return present((await this.call("act", request, failures)).result);
      } catch (error) {
        if (!(error instanceof RpcError) || error.code !== "DEADLINE_EXCEEDED") throw error;
        const asks = await this.transport
          .call("listAsks", { requestId: request.requestId }, ASK_MS)
          .then(
            (listed) => listed.asks,
            () => [],
          );
        if (asks.some(({ state }) => state === pb.AskState.WAITING)) continue;
        if (asks.length <= ended) throw error;
        ended = asks.length;
      }
    }
  }

  #trust({ publicKeys }: pb.GetDesktopResponse): void {
    const keys = publicKeys
      .map(({ pem }) => pem)
      .filter((pem) => this.pinned.length === 0 || this.pinned.includes(keyId(pem)));
    if (keys.length === 0) {
      throw new ReceiptError("this desktop has none of the keys in receipt_keys; is it another?");
    }
    this.verifier = new Verifier(keys);
  }
}
