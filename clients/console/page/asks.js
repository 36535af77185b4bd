/** A card for each thing that waits for a person. */

import { call } from "./api.js";
import {
  button,
  figures,
  make,
  notice,
  part,
  reconcile,
  sentence,
  stepList,
  theirs,
} from "./dom.js";
import { passphraseForm } from "./passphrase.js";

/** @type {Record<string, string>} */
const ENDINGS = {
  ASK_STATE_YES: "Approved, once.",
  ASK_STATE_NO: "Turned down.",
  ASK_STATE_TIMED_OUT: "Too late: it had timed out. Nothing was sent.",
  ASK_STATE_VOID: "That approval is void: the window has changed. Nothing was sent.",
  ASK_STATE_WITHDRAWN: "The agent has withdrawn it. Nothing was sent.",
};

/**
 * @param {string} desktop
 * @param {{ id: string, yes: boolean, passphrase?: string }} request
 */
async function answer(desktop, request) {
  notice(ENDINGS[(await call(desktop, "answer", request)).ask.state] ?? "");
}

/** @param {Ask} ask */
function heading({ caller, message, window, expireTime, proposal }) {
  const facts = [`until ${new Date(expireTime).toLocaleTimeString()}`];
  if (proposal?.rule) facts.unshift(`rule ${proposal.rule}`);
  if (window) facts.unshift(`${window.app ?? ""}: ${window.title ?? ""}`);
  const words = make(
    "div",
    "",
    make("h2", "", theirs(caller), proposal ? " asks for your yes" : " asks for help"),
    make("p", "facts", ...facts.map(theirs)),
  );
  if (message) words.append(make("blockquote", "", theirs(message)));
  return words;
}

/**
 * A yes is offered only once the person can see what it is to.
 * @param {string} desktop
 * @param {Ask} ask
 * @param {boolean} mayApprove
 */
function approvalCard(desktop, ask, mayApprove) {
  const { id } = ask;
  const no = button("Deny", () => answer(desktop, { id, yes: false }));
  const state = make("p", "empty", "Loading the picture…");
  const pictures = make("div", "pictures", state);
  const words = heading(ask);
  call(desktop, "proposal", { id })
    .then(async (proposal) => {
      pictures.replaceChildren(...(await figures(proposal.pictures)));
      pictures.hidden = proposal.pictures.length === 0;
      const yes = (/** @type {string} */ passphrase) =>
        answer(desktop, { id, yes: true, passphrase });
      words.append(
        stepList(proposal.steps),
        mayApprove
          ? passphraseForm("Approve once", yes, no)
          : make("small", "", "Only an approver can answer. Start the console with --caller NAME."),
      );
    })
    .catch((/** @type {unknown} */ error) => {
      state.textContent = sentence(error);
      words.append(make("div", "buttons", no));
    });
  return make("article", "card ask", words, pictures);
}

/**
 * @param {string} desktop
 * @param {DesktopState} state
 * @param {(ask: Ask) => Promise<void>} help Takes over.
 */
export function showAsks(desktop, { asks, info }, help) {
  reconcile(part("asks"), new Map(asks.map((ask) => [ask.id, ask])), (ask) => {
    // It would seem to be about this one.
    notice("");
    if (ask.proposal) return approvalCard(desktop, ask, info.scopes?.includes("approve") ?? false);
    const words = heading(ask);
    const no = button("Decline", () => answer(desktop, { id: ask.id, yes: false }));
    words.append(
      make(
        "div",
        "buttons help",
        button("Take over to help", () => help(ask), "primary"),
        no,
      ),
    );
    return make("article", "card ask", words);
  });
}
