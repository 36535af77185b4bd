/** Where the server is and who calls it, from the same file and variables as the command line. */

import { readFileSync } from "node:fs";
import { homedir } from "node:os";
import { dirname, isAbsolute, join, resolve } from "node:path";
import { env } from "node:process";

import { SettingsError } from "./errors.js";

/** A unix `socket`, or an `address` with credentials. `ca`, `certificate` and `key` are PEM. */
export interface Settings {
  socket?: string;
  caller?: string;
  address?: string;
  serverName?: string;
  ca?: string;
  token?: string;
  certificate?: string;
  key?: string;
  desktop?: string;
  receiptKeys?: readonly string[];
}

/** By their names in the file. */
const TEXT_KEYS = new Map([
  ["address", "address"],
  ["token", "token"],
  ["server_name", "serverName"],
  ["desktop", "desktop"],
  ["ca", "ca"],
  ["certificate", "certificate"],
  ["key", "key"],
] as const);

/** The file; else what the environment names; else the default socket. */
export function loadSettings(file = env.BACKSEAT_SETTINGS): Settings {
  const overrides = fromEnvironment();
  if (!file && !env.BACKSEAT_ADDRESS) return localSettings(defaultSocket());
  return {
    ...(file ? withPemText(fromFile(file), dirname(file)) : {}),
    ...withPemText(overrides, "."),
  };
}

export function localSettings(socket: string): Settings {
  const stray = [...TEXT_KEYS.keys()].map(variableOf).find((variable) => env[variable]);
  if (stray && !env.BACKSEAT_SETTINGS && !env.BACKSEAT_ADDRESS) {
    throw new SettingsError(
      `${stray} is for a remote server, but there is no address; set BACKSEAT_SETTINGS or ` +
        "BACKSEAT_ADDRESS, or unset it to work on this machine's desktop",
    );
  }
  return { socket, caller: env.BACKSEAT_CALLER, receiptKeys: fromEnvironment().receiptKeys };
}

export function checkSettings(settings: Settings): void {
  const stray = [...TEXT_KEYS.values()].find((name) => settings[name]);
  if (stray && !settings.address) {
    throw new SettingsError(
      `${stray} is for a remote server, but there is no address; give the settings that ` +
        "`backseat authorize` printed, or leave it out to work on this machine's desktop",
    );
  }
  if (!settings.socket === !settings.address) {
    throw new SettingsError("give either an address, as HOST:PORT, or a socket");
  }
  if (!settings.certificate !== !settings.key) {
    throw new SettingsError("a certificate and its key go together; give both");
  }
  if (settings.address && !settings.token && !settings.certificate) {
    throw new SettingsError("give a token, or a certificate and key; see `backseat authorize`");
  }
  for (const name of ["caller", "token", "desktop"] as const) {
    if (/[^ -~]/.test(settings[name] ?? "")) {
      throw new SettingsError(`the ${name} must be printable ASCII on one line`);
    }
  }
}

function defaultSocket(): string {
  const { BACKSEAT_SOCKET, XDG_RUNTIME_DIR = "", XDG_STATE_HOME = "" } = env;
  if (BACKSEAT_SOCKET) return BACKSEAT_SOCKET;
  if (isAbsolute(XDG_RUNTIME_DIR)) return join(XDG_RUNTIME_DIR, "backseat/backseat.sock");
  const state = isAbsolute(XDG_STATE_HOME) ? XDG_STATE_HOME : join(homedir(), ".local/state");
  return join(state, "backseat/run/backseat.sock");
}

function variableOf(key: string): string {
  return `BACKSEAT_${key.toUpperCase()}`;
}

function fromEnvironment(): Settings {
  const settings: Settings = {};
  for (const [key, name] of TEXT_KEYS) {
    const value = env[variableOf(key)];
    if (value) settings[name] = value.trim();
  }
  const receiptKeys = env.BACKSEAT_RECEIPT_KEYS?.match(/[^,\s]+/g);
  return receiptKeys ? { ...settings, receiptKeys } : settings;
}

function read(path: string, what: string): string {
  try {
    // The decoder drops a byte order mark.
    return new TextDecoder("utf-8", { fatal: true }).decode(readFileSync(path));
  } catch (error) {
    if (error instanceof TypeError) {
      throw new SettingsError(`${what} is not UTF-8 text; save it as that`);
    }
    throw new SettingsError(`cannot read ${what}: ${(error as NodeJS.ErrnoException).code ?? ""}`);
  }
}

function parse(file: string): Record<string, unknown> {
  const text = read(file, file);
  try {
    return { ...(JSON.parse(text) as object) };
  } catch {
    // The parser's own message quotes the text, which holds secrets.
    throw new SettingsError(`${file}: not JSON`);
  }
}

function fromFile(file: string): Settings {
  const { version, receipt_keys: keys = [], ...texts } = parse(file);
  if (version !== 1) throw new SettingsError(`${file} must be an object with "version": 1`);
  if (!Array.isArray(keys) || !keys.every((key) => typeof key === "string")) {
    throw new SettingsError(`${file}: receipt_keys must be an array of strings`);
  }
  const settings: Settings = { receiptKeys: keys };
  for (const [key, value] of Object.entries(texts)) {
    const name = [...TEXT_KEYS].find(([known]) => known === key)?.[1];
    if (!name) {
      const known = [...TEXT_KEYS.keys(), "receipt_keys"].join(", ");
      throw new SettingsError(`${file}: unknown key ${JSON.stringify(key)}; the keys are ${known}`);
    }
    if (typeof value !== "string") throw new SettingsError(`${file}: ${key} must be a string`);
    settings[name] = value.trim();
  }
  return settings;
}

function withPemText(settings: Settings, folder: string): Settings {
  const whole = { ...settings };
  for (const name of ["ca", "certificate", "key"] as const) {
    const value = settings[name];
    // An error leaves the path out, since a key that has lost its first line is taken for one.
    if (value && !value.includes("-----BEGIN")) {
      whole[name] = read(resolve(folder, value), `the file that ${name} names`);
    }
  }
  return whole;
}
