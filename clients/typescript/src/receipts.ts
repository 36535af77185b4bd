/** Checks that an answer is what a trusted key has signed. Needs no server. */

import { createHash, createPublicKey, verify, type KeyObject } from "node:crypto";
import { isDeepStrictEqual } from "node:util";

import { create, fromJsonString, toBinary, toJson } from "@bufbuild/protobuf";
import type { DescMessage, JsonObject, MessageShape } from "@bufbuild/protobuf";

import { ReceiptError } from "./errors.js";
import * as pb from "./pb.js";

const OBSERVATION_TYPE = "application/vnd.backseat.observation.v1+json";
const ACTION_TYPE = "application/vnd.backseat.action.v2+json";
const CHECKPOINT_TYPE = "application/vnd.backseat.checkpoint.v1+json";
/** Each earlier type, and the one whose statement it shares. */
const EARLIER_TYPES = new Map([["application/vnd.backseat.action.v1+json", ACTION_TYPE]]);

function sha256(data: Uint8Array): string {
  return createHash("sha256").update(data).digest("hex");
}

function digestOf(receipt?: pb.Receipt): string {
  return receipt ? sha256(receipt.payload) : "";
}

function loadKey(pem: string): KeyObject {
  let key;
  try {
    key = createPublicKey(pem);
  } catch (cause) {
    throw new ReceiptError("a key for receipts must be a public key in PEM", { cause });
  }
  if (key.asymmetricKeyType === "ed25519") return key;
  throw new ReceiptError("a key for receipts must be an Ed25519 key");
}

/** The name that signatures and the setting receipt_keys give this public key. */
export function keyId(pem: string): string {
  return sha256(loadKey(pem).export({ type: "spki", format: "der" }));
}

/** Trusts the given public keys, in PEM. Each method returns the signed statement. */
export class Verifier {
  readonly #keys: Map<string, KeyObject>;

  constructor(keys: readonly string[]) {
    this.#keys = new Map(keys.map((pem) => [keyId(pem), loadKey(pem)]));
  }

  knowsSigner(receipt?: pb.Receipt): boolean {
    return receipt?.signatures.some(({ keyid }) => this.#keys.has(keyid)) ?? false;
  }

  /** Also checks the image and the elements, unless they were left out. */
  observation(seen: pb.Observation): pb.ObservationStatement {
    const stated = this.#open(seen.receipt, OBSERVATION_TYPE, pb.ObservationStatementSchema);
    const { window, image, elements } = seen;
    const tree = toBinary(pb.ObservationSchema, create(pb.ObservationSchema, { elements }));
    checkSame(pb.ObservationStatementSchema, stated, {
      ...stated,
      observationId: seen.id,
      mode: seen.mode,
      window: window && anonymous(window),
      display: seen.display,
      frame: seen.frame,
      image: image && { ...image, data: new Uint8Array() },
      imageSha256: image?.data.length ? sha256(image.data) : stated.imageSha256,
      treeSha256: tree.length ? sha256(tree) : stated.treeSha256,
      treeQuality: seen.treeQuality,
      captureTime: seen.captureTime,
      expireTime: seen.expireTime,
    });
    return stated;
  }

  /** Also checks the observation and the looks in it. */
  result(result: pb.ActionResult): pb.ActionStatement {
    const stated = this.#open(result.receipt, ACTION_TYPE, pb.ActionStatementSchema);
    if (result.observation) this.observation(result.observation);
    checkSame(pb.ActionStatementSchema, stated, {
      ...stated,
      requestId: result.requestId,
      outcome: result.outcome,
      reason: result.reason,
      steps: result.steps.map(withoutAppsWords),
      disturbances: result.disturbances.map((one) => ({ ...one, message: "" })),
      approvals: result.approvals.map(({ observation, ...approval }) => {
        if (!observation) return approval;
        this.observation(observation);
        return { ...approval, observationReceiptSha256: digestOf(observation.receipt) };
      }),
      nextObservationReceiptSha256: digestOf(result.observation?.receipt),
    });
    for (const look of result.looks) this.observation(look);
    const named = new Set(["", ...stated.steps.map((step) => step.lookReceiptSha256)]);
    const given = new Set(["", ...result.looks.map((look) => digestOf(look.receipt))]);
    if (named.size !== given.size || [...named].some((digest) => !given.has(digest))) {
      throw new ReceiptError("the content was altered: its looks are not those that it names");
    }
    return stated;
  }

  /** Checks its result, and that its statement and spent observation are that result's. */
  entry({ result, statement, spent }: pb.JournalEntry): pb.ActionStatement {
    if (!result || !statement) throw new ReceiptError("the entry has no result or no statement");
    const stated = this.result(result);
    checkSame(pb.ActionStatementSchema, stated, statement);
    if (spent) {
      this.observation(spent);
      if (digestOf(spent.receipt) !== stated.observationReceiptSha256) {
        throw new ReceiptError("the content was altered: another observation was spent");
      }
    }
    return stated;
  }

  /** Of a file that was put or fetched, or of a reset. */
  operation(receipt?: pb.Receipt): pb.Operation | undefined {
    return this.#open(receipt, ACTION_TYPE, pb.ActionStatementSchema).operation;
  }

  /** Of what stands in a journal for the actions that were purged. */
  checkpoint(receipt: pb.Receipt): pb.CheckpointStatement {
    return this.#open(receipt, CHECKPOINT_TYPE, pb.CheckpointStatementSchema);
  }

  #open<D extends DescMessage>(
    receipt: pb.Receipt | undefined,
    type: string,
    schema: D,
  ): MessageShape<D> {
    if (!receipt || !this.knowsSigner(receipt)) {
      const signers = JSON.stringify(receipt?.signatures.map(({ keyid }) => keyid) ?? []);
      throw new ReceiptError(
        `the receipt is signed by ${signers}, and by no trusted key; ` +
          "after a rotation, add the new key to receipt_keys",
      );
    }
    const { payload, payloadType, signatures } = receipt;
    const head = `DSSEv1 ${Buffer.byteLength(payloadType)} ${payloadType} ${payload.length} `;
    const signed = Buffer.concat([Buffer.from(head), payload]);
    const matches = ({ keyid, sig }: pb.Signature) => {
      const key = this.#keys.get(keyid);
      return key !== undefined && verify(null, signed, key, sig);
    };
    if (!signatures.some(matches)) {
      throw new ReceiptError("the signature does not match: the receipt was altered");
    }
    if ((EARLIER_TYPES.get(payloadType) ?? payloadType) !== type)
      throw new ReceiptError(`the receipt's payload is not of type ${type}`);
    return fromJsonString(schema, new TextDecoder().decode(payload), { ignoreUnknownFields: true });
  }
}

function anonymous({ id, pid, processGeneration, bounds }: pb.Window): pb.Window {
  return create(pb.WindowSchema, { id, pid, processGeneration, bounds });
}

function withoutAppsWords({ element, window, app, ...step }: pb.StepResult): pb.StepResult {
  return {
    ...step,
    element: element && create(pb.ElementSchema, { id: element.id, role: element.role }),
    window: window && anonymous(window),
    app: app && { ...app, name: "", windows: app.windows.map(anonymous) },
  };
}

function checkSame<D extends DescMessage>(
  schema: D,
  stated: MessageShape<D>,
  found: MessageShape<D>,
): void {
  // JSON leaves out what a later server may add, as the parser of the payload has.
  const [ours, theirs] = [stated, found].map((one) => toJson(schema, one) as JsonObject);
  for (const { jsonName } of schema.fields) {
    if (!isDeepStrictEqual(ours?.[jsonName], theirs?.[jsonName])) {
      throw new ReceiptError(`the content was altered: it differs from the receipt's ${jsonName}`);
    }
  }
}
