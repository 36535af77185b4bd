/** Sees and operates desktop windows in the background. Start with `connect`. */

export * as actions from "./actions.js";
export * as pb from "./pb.js";
export { connect, Desktop, listDesktops, Session, type ConnectOptions } from "./desktop.js";
export * from "./errors.js";
export { keyId, Verifier } from "./receipts.js";
export { loadSettings, type Settings } from "./settings.js";
export { View, type ActOptions, type WaitOptions } from "./view.js";
