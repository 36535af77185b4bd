/** A glance at each desktop of a fleet. */

import { call } from "./api.js";
import { button, make, part, sentence, theirs } from "./dom.js";
import { paint } from "./paint.js";
import { showStatus, statusOf } from "./status.js";

/** @param {string} name */
function glance(name) {
  const canvas = make("canvas");
  const link = make("a", "", make("h2", "", theirs(name)), canvas);
  link.href = `?${new URLSearchParams({ desktop: name })}`;
  const pill = make("span", "pill", "Connecting");
  const stop = button("Stop", () => call(name, "stop"));
  const resume = button("Resume", () => call(name, "resume"), "primary");
  resume.hidden = true;
  return { card: make("article", "card", link, pill, stop, resume), canvas, pill, stop, resume };
}

/** @type {Map<string, ReturnType<typeof glance>>} */
let glances = new Map();

/** @param {News} news */
export async function showFleet(news) {
  if (news.type === "fleet") {
    glances = new Map(news.names.map((name) => [name, glances.get(name) ?? glance(name)]));
    part("fleet").replaceChildren(...[...glances.values()].map(({ card }) => card));
    showStatus(part("status"), [
      `${glances.size} ${glances.size === 1 ? "desktop" : "desktops"}`,
      "",
    ]);
  }
  const shown = glances.get(news.desktop);
  if (!shown) return;
  if (news.type === "frame") await paint(shown.canvas, news.frame);
  if (news.type === "lost") {
    showStatus(shown.pill, ["Reconnecting", "warn"]);
    shown.pill.title = sentence(news.message);
  }
  if (news.type === "state") {
    showStatus(shown.pill, statusOf(news));
    shown.pill.title = "";
    shown.stop.hidden = news.info.stop !== undefined;
    shown.resume.hidden = !shown.stop.hidden;
  }
  if (["lost", "blank", "frame"].includes(news.type))
    shown.card.classList.toggle("stale", news.type !== "frame");
}
