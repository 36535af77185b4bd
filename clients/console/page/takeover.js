/** The person's turn at one desktop. */

import { call, CallError } from "./api.js";
import { button, complain, notice, part } from "./dom.js";
import { watchKeys, watchPointer } from "./hands.js";
import { passphraseForm } from "./passphrase.js";

export class Takeover {
  #keys = /** @type {HTMLTextAreaElement} */ (part("keys"));
  /** @type {DesktopState["info"] | undefined} */
  #info;
  /** @type {{ target: object, actions: Step[] }[]} In order, each for the picture that it was made on. */
  #queue = [];
  #sent = Promise.resolve();
  #wantsFocus = false;

  /**
   * @param {string} desktop
   * @param {import("./stage.js").Stage} stage
   */
  constructor(desktop, stage) {
    this.desktop = desktop;
    this.stage = stage;
    const send = (/** @type {Step[]} */ ...steps) => this.#send(steps);
    watchKeys(this.#keys, send, () => part("hand-back").focus());
    watchPointer(stage.canvas, this.#keys, send);
    part("take").onclick = () => this.begin().catch(complain);
    part("hand-back").onclick = () => this.#end().catch(complain);
  }

  /** It outlasts a reload. */
  get #id() {
    return sessionStorage.getItem(`takeover ${this.desktop}`) ?? "";
  }

  set #id(id) {
    sessionStorage.setItem(`takeover ${this.desktop}`, id);
    this.show();
  }

  get isOurs() {
    return this.#id !== "" && this.#info?.takeover?.caller === this.#info?.caller;
  }

  show(info = this.#info) {
    this.#info = info;
    const ours = this.isOurs;
    part("take").hidden = ours || !info?.scopes?.includes("take_over");
    part("hand-back").hidden = part("hint").hidden = this.#keys.hidden = !ours;
    part("stage").classList.toggle("yours", ours);
    document.body.classList.toggle("taken", ours);
    if (ours) this.stage.rest();
    this.focus();
  }

  /** Once after a takeover has begun, as soon as there is a picture. */
  focus() {
    if (!this.#wantsFocus || !this.isOurs || !this.stage.frame) return;
    this.#wantsFocus = false;
    this.#keys.focus({ preventScroll: true });
    part("stage").scrollIntoView({ block: "nearest" });
  }

  async begin() {
    const dialog = /** @type {HTMLDialogElement} */ (part("unlock"));
    const take = async (/** @type {string} */ passphrase) => {
      const { takeoverId } = await call(this.desktop, "take-over", { passphrase });
      dialog.close();
      this.#wantsFocus = true;
      this.#id = takeoverId;
    };
    if (!this.#info?.hasApprovers) return take("");
    dialog.querySelector("form")?.remove();
    dialog.append(
      passphraseForm(
        "Take over",
        take,
        button("Cancel", async () => dialog.close()),
      ),
    );
    dialog.showModal();
  }

  async #end() {
    await this.#sent;
    await this.#call("hand-back", {});
    this.#id = "";
    notice("Handed back. Agents can act again.");
  }

  /**
   * @template {"input" | "hand-back"} Name
   * @param {Name} name
   * @param {object} request
   */
  async #call(name, request) {
    try {
      return await call(this.desktop, name, { takeoverId: this.#id, ...request });
    } catch (error) {
      if (error instanceof CallError && error.reason === "TAKEOVER_ENDED") this.#id = "";
      throw error;
    }
  }

  /** @param {Step[]} steps */
  #send(steps) {
    if (!this.stage.frame) return;
    const { window, captureFrame } = this.stage.frame;
    const display = window ? undefined : { id: Number(this.stage.key.split(":")[1]) };
    const target = { window, display, frame: captureFrame };
    const last = this.#queue.at(-1);
    // Only the newest place of a pointer that passes by counts.
    if (steps[0]?.move && last?.actions[0]?.move) this.#queue.pop();
    const typed = last?.actions[0]?.typeText;
    if (typed && steps[0]?.typeText) typed.text += steps[0].typeText.text;
    else this.#queue.push({ target, actions: steps });
    this.#sent = this.#sent.then(() => this.#sendNext());
  }

  async #sendNext() {
    const next = this.#queue.shift();
    if (!next) return;
    try {
      const { outcome, message } = await this.#call("input", {
        ...next.target,
        actions: next.actions,
      });
      if (outcome !== "OUTCOME_COMPLETED") throw new Error(message);
    } catch (error) {
      if (next.actions[0]?.move) return;
      // Keys that were meant for a field must not follow a click that did not arrive.
      this.#queue = this.#queue.filter(({ actions }) => actions[0]?.buttonUp);
      complain(error);
    }
  }
}
