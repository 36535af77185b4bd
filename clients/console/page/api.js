/** The way to the console's server. */

const RETRY_MS = 1000;
/** The server sends a line every 3 seconds. */
const SILENCE_MS = 10_000;

// The secret leaves the address bar, where an onlooker would see it, and outlasts a reload.
if (location.hash) {
  sessionStorage.setItem("secret", location.hash.slice(1));
  history.replaceState(null, "", location.pathname + location.search);
}
addEventListener("hashchange", () => location.reload());

export class CallError extends Error {
  /**
   * @param {number} status
   * @param {{ message: string, reason: string }} said
   */
  constructor(status, { message, reason }) {
    super(message);
    this.status = status;
    this.reason = reason;
  }
}

/**
 * @param {string} name
 * @param {object} body
 * @param {AbortSignal} [signal]
 */
async function post(name, body, signal) {
  const response = await fetch(`api/${name}`, {
    method: "POST",
    headers: {
      Authorization: `Bearer ${sessionStorage.getItem("secret") ?? ""}`,
      "Content-Type": "application/json",
    },
    body: JSON.stringify(body),
    signal,
  }).catch(() => {
    throw new Error("the console does not answer");
  });
  if (!response.ok) throw new CallError(response.status, await response.json());
  return response;
}

/**
 * @template {keyof Answers} Name
 * @param {string} desktop
 * @param {Name} name
 * @returns {Promise<Answers[Name]>}
 */
export async function call(desktop, name, request = {}) {
  return (await post(name, { desktop, request })).json();
}

/** Keeps the page told, and connects again when it is cut off. A hidden page costs nothing. */
export class Feed {
  #connection = new AbortController();

  /**
   * @param {FeedOrder} order
   * @param {(news: News) => Promise<void> | void} take
   * @param {(error: unknown, retrying: boolean) => void} cutOff
   */
  constructor(order, take, cutOff) {
    this.order = order;
    this.take = take;
    this.cutOff = cutOff;
    document.addEventListener("visibilitychange", () => this.change({}));
  }

  /** @param {Partial<FeedOrder>} change */
  change(change) {
    Object.assign(this.order, change);
    this.#connection.abort();
    this.#connection = new AbortController();
    if (!document.hidden) void this.#run(this.#connection.signal);
  }

  /** @param {AbortSignal} replaced */
  async #run(replaced) {
    while (!replaced.aborted) {
      const error = await this.#read(replaced).catch((/** @type {unknown} */ cause) => cause);
      if (replaced.aborted) return;
      const retrying = !(error instanceof CallError) || error.status >= 500;
      if (error)
        this.cutOff(error instanceof CallError ? error : "the console does not answer", retrying);
      if (!retrying) return;
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    }
  }

  /** @param {AbortSignal} replaced */
  async #read(replaced) {
    const silence = new AbortController();
    let timer = setTimeout(() => silence.abort(), 3 * SILENCE_MS);
    try {
      const response = await post("feed", this.order, AbortSignal.any([replaced, silence.signal]));
      const reader = response.body?.pipeThrough(new TextDecoderStream()).getReader();
      let rest = "";
      for (let piece; reader && !(piece = await reader.read()).done;) {
        clearTimeout(timer);
        timer = setTimeout(() => silence.abort(), SILENCE_MS);
        const lines = piece.value.split("\n");
        lines[0] = rest + lines[0];
        rest = lines.pop() ?? "";
        for (const line of lines) {
          if (line && !replaced.aborted) await this.take(JSON.parse(line));
        }
      }
    } finally {
      clearTimeout(timer);
      silence.abort();
    }
  }
}
