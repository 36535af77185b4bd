/** The large picture with the agent's ghost cursor, and the small ones to choose from. */

import { make, part, reconcile, sentence, theirs } from "./dom.js";
import { paint } from "./paint.js";

const GHOST_STEP_MS = 150;
const GHOST_STEPS = 12;
const GHOST_STAYS_MS = 10_000;

export class Stage {
  canvas = make("canvas");
  key = "";
  /**
   * The one that the canvas shows. Absent while that is not live.
   * @type {Frame | undefined}
   */
  frame;
  /** @type {Map<string, { button: HTMLElement, canvas: HTMLCanvasElement, label: HTMLElement }>} */
  #tiles = new Map();
  /** @type {(Point & { pressed: boolean, window: string }) | undefined} */
  #ghost;
  /** @type {number[]} */
  #timers = [];

  /** @param {(key: string) => void} pick Called when the person picks a picture. */
  constructor(pick) {
    this.pick = pick;
    this.canvas.role = "img";
    this.canvas.ariaLabel = "The live picture";
    part("screen").prepend(this.canvas);
  }

  /** @param {string} key */
  has(key) {
    return this.#tiles.has(key);
  }

  /** @param {DesktopState["pictures"]} pictures */
  list(pictures) {
    const listed = new Map(pictures.map((picture) => [picture.key, picture]));
    for (const key of this.#tiles.keys()) if (!listed.has(key)) this.#tiles.delete(key);
    reconcile(part("tiles"), listed, ({ key, title, app }) => {
      const [canvas, label] = [make("canvas"), theirs(title || app)];
      const button = make("button", "", canvas, label);
      button.ariaPressed = String(key === this.key);
      button.onclick = () => this.pick(key);
      this.#tiles.set(key, { button, canvas, label });
      return button;
    });
  }

  /** @param {string} key Empty for none. */
  show(key) {
    this.key = key;
    for (const [each, { button }] of this.#tiles) button.ariaPressed = String(each === key);
    part("title").textContent = this.#tiles.get(key)?.label.textContent ?? "";
    this.blank(key, key ? "loading the picture" : "no window is open");
  }

  /**
   * @param {string} key
   * @param {string} why
   */
  blank(key, why) {
    if (key !== this.key) return;
    this.frame = undefined;
    part("screen").hidden = true;
    part("blank").hidden = false;
    part("blank").textContent = sentence(why);
  }

  /** @param {{ key: string, large: boolean, frame: Frame }} news */
  async draw({ key, large, frame }) {
    const tile = this.#tiles.get(key);
    if (!tile) return;
    if (frame.window?.title) tile.label.textContent = frame.window.title;
    await paint(large ? this.canvas : tile.canvas, frame);
    if (!large || key !== this.key) return;
    this.frame = frame;
    part("screen").hidden = false;
    part("blank").hidden = true;
    part("title").textContent = tile.label.textContent;
    const small = { width: 320, height: Math.ceil((320 * frame.height) / frame.width) };
    Object.assign(tile.canvas, small)
      .getContext("2d")
      ?.drawImage(this.canvas, 0, 0, small.width, small.height);
    this.#placeGhost();
  }

  /** @param {Acting} acting */
  act({ caller, window, steps, pointer }) {
    part("doing").replaceChildren(theirs(caller), ": ", theirs(steps.join("; ")));
    part("ghost").replaceChildren(theirs(caller));
    this.#timers.forEach(clearTimeout);
    this.#timers = pointer.slice(-GHOST_STEPS).map((step, number) =>
      setTimeout(() => {
        this.#ghost = { ...step, window };
        this.#placeGhost();
      }, number * GHOST_STEP_MS),
    );
    this.#timers.push(setTimeout(() => this.rest(), GHOST_STAYS_MS));
  }

  /** No agent is at work. */
  rest() {
    this.#timers.forEach(clearTimeout);
    this.#ghost = undefined;
    part("doing").replaceChildren();
    this.#placeGhost();
  }

  #placeGhost() {
    const [ghost, frame, shape] = [this.#ghost, this.frame, part("ghost")];
    shape.hidden =
      !ghost || !frame || (frame.window !== undefined && frame.window.id !== ghost.window);
    if (!ghost || !frame) return;
    const { x = 0, y = 0, width, height } = frame.captureFrame.bounds;
    shape.style.left = `${(100 * (ghost.x - x)) / width}%`;
    shape.style.top = `${(100 * (ghost.y - y)) / height}%`;
    shape.classList.toggle("pressed", ghost.pressed);
  }
}
