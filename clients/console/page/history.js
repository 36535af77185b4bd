/** The journal, newest first. The console's server has checked each receipt. */

import { call } from "./api.js";
import { figures, make, part, sentence, stepList, theirs } from "./dom.js";

/** @param {Entry} entry */
function check({ problem, link }) {
  if (problem) return make("span", "toned bad", `✗ ${problem}`);
  if (link === "broken") return make("span", "toned bad", "✗ the chain breaks here");
  return make("span", "toned good", "✓ receipt verifies");
}

/**
 * @param {string} desktop
 * @param {Entry} entry
 */
function entryCard(desktop, entry) {
  const summary = make(
    "summary",
    "",
    make("b", "toned", entry.outcome.replaceAll("_", " ")),
    make("code", "", theirs(entry.steps.join("; "))),
    make(
      "span",
      "facts",
      ...[`${entry.sequence}`, new Date(entry.time).toLocaleTimeString(), entry.caller].map(theirs),
      check(entry),
    ),
  );
  const pictures = make("div", "pictures");
  const notes = [entry.title, ...entry.notes]
    .filter(Boolean)
    .map((note) => make("p", "", theirs(note)));
  const tone = entry.problem || entry.link === "broken" ? "bad" : entry.tone;
  const card = make(
    "details",
    `card entry ${tone}`,
    summary,
    make("div", "", stepList(entry.steps), ...notes, pictures),
  );
  card.ontoggle = () => {
    pictures.replaceChildren(make("small", "", "Loading the pictures…"));
    if (!card.open) return;
    call(desktop, "pictures", { afterSequence: entry.sequence - 1 })
      .then(async (found) => pictures.replaceChildren(...(await figures(found))))
      .catch((/** @type {unknown} */ error) =>
        pictures.replaceChildren(make("p", "problem", sentence(error))),
      );
  };
  return card;
}

/** @type {Map<number, HTMLElement>} */
const cards = new Map();

/**
 * Keeps the newest `most`, and says whether there may be earlier ones.
 * @param {string} desktop
 * @param {{ entries: Entry[], problem: string }} news
 * @param {number} most
 */
export function showHistory(desktop, { entries, problem }, most) {
  for (const entry of entries.filter(({ sequence }) => !cards.has(sequence))) {
    const before = Math.max(...[...cards.keys()].filter((sequence) => sequence < entry.sequence));
    const card = entryCard(desktop, entry);
    part("entries").insertBefore(card, cards.get(before) ?? null);
    cards.set(entry.sequence, card);
  }
  for (const sequence of [...cards.keys()].sort((a, b) => b - a).slice(most)) {
    cards.get(sequence)?.remove();
    cards.delete(sequence);
  }
  part("no-entries").hidden = cards.size > 0 && !problem;
  part("no-entries").textContent = problem ? sentence(problem) : "No agent has acted yet.";
  return cards.size === most && !cards.has(1);
}
