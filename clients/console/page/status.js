/**
 * A desktop's state in a few words, and their tone.
 * @param {DesktopState} state
 * @returns {[string, string]}
 */
export function statusOf({ info, asks }) {
  if (info.stop) return [`Stopped by ${info.stop.caller ?? "a person"}`, "bad"];
  if (info.takeover) return [`Taken over by ${info.takeover.caller}`, "yours"];
  return asks.length > 0 ? [`${asks.length} waiting for you`, "warn"] : ["Live", "good"];
}

/**
 * @param {HTMLElement} pill
 * @param {[string, string]} status
 */
export function showStatus(pill, [text, tone]) {
  pill.textContent = text;
  pill.className = `pill ${tone}`;
}
