/** Calls over gRPC. The one module that imports it. */

import { isIP } from "node:net";
import { resolve } from "node:path";
import { PassThrough, Readable, type Writable } from "node:stream";
import { checkServerIdentity } from "node:tls";

import { create, fromBinary, toBinary } from "@bufbuild/protobuf";
import type { DescMessage, DescMethod, MessageInitShape, MessageShape } from "@bufbuild/protobuf";
import { Client, credentials, Metadata, status, type ServiceError } from "@grpc/grpc-js";

import { callTimeout, workTime } from "./call_time.js";
import { RpcError, SettingsError } from "./errors.js";
import * as pb from "./pb.js";
import { checkSettings, type Settings } from "./settings.js";

type Methods = typeof pb.DesktopService.method;
type Named<Kind> = {
  [M in keyof Methods]: Methods[M]["methodKind"] extends Kind ? M : never;
}[keyof Methods];
export type Unary = Named<"unary">;
export type Streaming = Named<"server_streaming">;
export type Request<M extends keyof Methods> = MessageInitShape<Methods[M]["input"]>;
export type Response<M extends keyof Methods> = MessageShape<Methods[M]["output"]>;

const GREETING_MS = 20_000;
const OPTIONS = {
  "grpc.max_receive_message_length": -1,
  "grpc.initial_reconnect_backoff_ms": 100,
  "grpc.max_reconnect_backoff_ms": 1000,
  // A stream has no deadline, so only pings can tell that the network has gone.
  "grpc.keepalive_time_ms": 60_000,
  "grpc.use_local_subchannel_pool": 1,
};

/** Each call is made once. */
export class Transport {
  readonly #settings: Settings;
  readonly #client: Client;
  readonly #metadata = new Metadata();
  readonly #callTimeout = callTimeout();

  constructor(settings: Settings) {
    checkSettings(settings);
    this.#settings = settings;
    this.#client = openClient(settings);
    const { token, caller, desktop } = settings;
    if (token) this.#metadata.set("authorization", `Bearer ${token}`);
    if (caller) this.#metadata.set("backseat-caller", caller);
    if (desktop) this.#metadata.set("backseat-desktop", desktop);
  }

  close(): void {
    this.#client.close();
  }

  /** Without `timeoutMs`, waits as long as the request may rightly take. */
  async call<M extends Unary>(name: M, request: Request<M>, timeoutMs?: number) {
    const { path, message, sent, parse } = prepare(name, request);
    timeoutMs ??= Math.ceil(1000 * (this.#callTimeout + workTime(message)));
    const options = { deadline: Date.now() + timeoutMs };
    const answer = await new Promise<Buffer>((succeed, fail) => {
      this.#client.makeUnaryRequest(
        path,
        same,
        same,
        sent,
        this.#metadata,
        options,
        (error, ok) => {
          if (error) fail(translate(error));
          else succeed(ok ?? Buffer.of());
        },
      );
    });
    return parse(answer);
  }

  /** A first call, whose failure is more likely the settings' than the server's. */
  async greet<M extends Unary>(name: M, request: Request<M>): Promise<Response<M>> {
    try {
      return await this.call(name, request, GREETING_MS);
    } catch (error) {
      if (!(error instanceof RpcError)) throw error;
      if (!["UNAVAILABLE", "DEADLINE_EXCEEDED"].includes(error.reason)) throw error;
      const { address, socket = "" } = this.#settings;
      const cure = address
        ? `${address}; check the address and the certificates`
        : `${socket}; start one`;
      throw new RpcError(
        error.code,
        error.reason,
        `no server answers at ${cure} (${error.details})`,
      );
    }
  }

  async upload(pieces: AsyncIterable<Request<"putFile">>): Promise<Response<"putFile">> {
    const { path, parse } = prepare("putFile", {});
    async function* sent() {
      for await (const piece of pieces) yield prepare("putFile", piece).sent;
    }
    const answer = await new Promise<Buffer>((succeed, fail) => {
      const source = Readable.from(sent());
      const call = this.#client.makeClientStreamRequest(
        path,
        same,
        same,
        this.#metadata,
        (error, ok) => {
          source.destroy();
          if (error) fail(translate(error));
          else succeed(ok ?? Buffer.of());
        },
      );
      source.on("error", (error) => {
        fail(error);
        call.cancel();
      });
      source.pipe<Writable>(call);
    });
    return parse(answer);
  }

  /** Leaving the loop ends the call, and so does the signal. */
  async *stream<M extends Streaming>(
    name: M,
    request: Request<M>,
    signal?: AbortSignal,
  ): AsyncGenerator<Response<M>, void> {
    signal?.throwIfAborted();
    const { path, sent, parse } = prepare(name, request);
    const call = this.#client.makeServerStreamRequest(path, same, same, sent, this.#metadata);
    // An error would destroy the stream, and with it the messages that came before.
    let failure: RpcError | undefined;
    const answers = call.pipe(new PassThrough({ objectMode: true, highWaterMark: 1 }));
    call.on("error", (error: ServiceError) => (failure = translate(error)));
    const cancel = () => {
      call.cancel();
    };
    signal?.addEventListener("abort", cancel);
    try {
      for await (const answer of answers) yield parse(answer as Buffer);
      signal?.throwIfAborted();
      if (failure) throw failure;
    } finally {
      signal?.removeEventListener("abort", cancel);
      cancel();
    }
  }
}

function same(bytes: Buffer): Buffer {
  return bytes;
}

function prepare<M extends keyof Methods>(name: M, request: Request<M>) {
  const { parent, name: rpc, input, output }: DescMethod = pb.DesktopService.method[name];
  const message = create(input, request as MessageInitShape<DescMessage>);
  return {
    path: `/${parent.typeName}/${rpc}`,
    message,
    sent: Buffer.from(toBinary(input, message)),
    parse: (answer: Buffer) => fromBinary(output, answer) as Response<M>,
  };
}

function openClient({ socket, address = "", serverName, ca, key, certificate }: Settings): Client {
  if (socket) {
    const local = { ...OPTIONS, "grpc.enable_http_proxy": 0 };
    return new Client(`unix:${resolve(socket)}`, credentials.createInsecure(), local);
  }
  const host = address.replace(/:\d+$/, "").replace(/^\[(.*)\]$/, "$1");
  const expected = serverName?.length ? serverName : host;
  // grpc-js always announces a name, and TLS allows no IP address there.
  const announced = isIP(expected) ? "unnamed.invalid" : expected;
  const named = {
    "grpc.ssl_target_name_override": announced,
    "grpc.default_authority": serverName?.length ? serverName : address,
  };
  const [roots, secret, chain] = [ca, key, certificate].map((pem) =>
    pem ? Buffer.from(pem) : null,
  );
  try {
    const secure = credentials.createSsl(roots, secret, chain, {
      checkServerIdentity: (_, presented) => checkServerIdentity(expected, presented),
    });
    return new Client(`dns:///${address}`, secure, { ...OPTIONS, ...named });
  } catch (cause) {
    throw new SettingsError("the address, ca, certificate or key is malformed", { cause });
  }
}

function translate(error: ServiceError): RpcError {
  const code = status[error.code];
  return new RpcError(
    code,
    String(error.metadata.get("backseat-reason")[0] ?? code),
    error.details,
  );
}
