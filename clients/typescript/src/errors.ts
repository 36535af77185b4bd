import * as pb from "./pb.js";

/** The base of all that this package throws. */
export class BackseatError extends Error {
  override readonly name = this.constructor.name;
}

/** The settings do not say how to reach a server. */
export class SettingsError extends BackseatError {}

/** An answer is not what a trusted key has signed. */
export class ReceiptError extends BackseatError {}

/** What was waited for or looked for was not seen. */
export class NotMetError extends BackseatError {}

/** A call failed. `code` names its gRPC status, and `reason` is the server's stable word. */
export class RpcError extends BackseatError {
  constructor(
    readonly code: string,
    readonly reason: string,
    readonly details: string,
  ) {
    super(`${reason}: ${details}`);
  }
}

/** An action did not complete. */
export class ActionError extends BackseatError {
  /** A word such as "CONTENT_CHANGED". */
  readonly reason: string;
  declare readonly result: pb.ActionResult;

  constructor(result: pb.ActionResult, options?: ErrorOptions) {
    const reason = result.reason in pb.Reason ? pb.Reason[result.reason] : String(result.reason);
    super(`${reason}: ${result.message}`, options);
    this.reason = reason;
    // Not enumerable, so that a logged error holds no pixels or text of the window.
    Object.defineProperty(this, "result", { value: result });
  }
}

/** Nothing was sent. */
export class RefusedError extends ActionError {}

/** A part was sent, which `result.steps` count. */
export class PartialError extends ActionError {}

/** Input may have been sent. If the server was out of reach, the result has no receipt. */
export class UnknownOutcomeError extends ActionError {}

/** Returns the result, or throws the error for its outcome. */
export function completed(result: pb.ActionResult): pb.ActionResult {
  if (result.outcome === pb.Outcome.COMPLETED) return result;
  if (result.outcome === pb.Outcome.REFUSED) throw new RefusedError(result);
  if (result.outcome === pb.Outcome.PARTIAL) throw new PartialError(result);
  throw new UnknownOutcomeError(result);
}

/** For a field that the API always sets. */
export function present<T>(value: T | undefined): T {
  if (value === undefined) throw new RpcError("INTERNAL", "INTERNAL", "the answer is incomplete");
  return value;
}
