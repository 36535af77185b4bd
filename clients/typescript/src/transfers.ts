/** Files that go to a desktop, or come from it. */

import { createHash, randomBytes } from "node:crypto";
import { open, rename, rm, writeFile } from "node:fs/promises";

import type { Connection } from "./connection.js";
import { present, ReceiptError } from "./errors.js";
import type * as pb from "./pb.js";
import type { Request } from "./transport.js";

/** Small, as a policy may limit the size of a request. */
const PIECE_BYTES = 60_000;

export async function putFile(
  connection: Connection,
  path: string,
  head: { name: string; replace: boolean },
): Promise<pb.ExchangedFile> {
  const digest = createHash("sha256");
  const file = await open(path);
  async function* pieces() {
    yield { ...head, sizeBytes: (await file.stat({ bigint: true })).size };
    for await (const data of file.createReadStream({ highWaterMark: PIECE_BYTES })) {
      digest.update(data as Buffer);
      yield { data: data as Buffer };
    }
  }
  const response = await connection.transport.upload(pieces()).finally(() => file.close());
  await check(connection, response.receipt, head.name, digest.digest("hex"));
  return present(response.file);
}

export async function fetchFile(
  connection: Connection,
  name: string,
  path: string,
): Promise<pb.ExchangedFile> {
  const digest = createHash("sha256");
  let head: pb.FetchFileResponse | undefined;
  async function* pieces() {
    for await (const piece of connection.transport.stream("fetchFile", { name })) {
      head ??= piece;
      digest.update(piece.data);
      yield piece.data;
    }
    await check(connection, head?.receipt, name, digest.digest("hex"));
  }
  await writeWhole(path, pieces());
  return present(head?.file);
}

export function exportRun(connection: Connection, request: Request<"exportRun">, path: string) {
  async function* pieces() {
    for await (const { data } of connection.transport.stream("exportRun", request)) yield data;
  }
  return writeWhole(path, pieces());
}

/** The file takes the place of an earlier one only if all its pieces come. */
async function writeWhole(path: string, pieces: AsyncIterable<Uint8Array>): Promise<void> {
  const part = `${path}.${randomBytes(4).toString("hex")}.part`;
  try {
    await writeFile(part, pieces, { mode: 0o600, flag: "wx" });
    await rename(part, path);
  } finally {
    await rm(part, { force: true });
  }
}

async function check(
  connection: Connection,
  receipt: pb.Receipt | undefined,
  name: string,
  sha256: string,
): Promise<void> {
  const stated = (await connection.verifierFor(receipt)).operation(receipt);
  if (stated?.fileName !== name || stated.sha256 !== sha256) {
    throw new ReceiptError("the content was altered: the receipt is that of another file");
  }
}
