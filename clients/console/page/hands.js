/** Turns what the person does on the large picture into the API's actions. */

const BUTTONS = ["BUTTON_LEFT", "BUTTON_MIDDLE", "BUTTON_RIGHT", "BUTTON_BACK", "BUTTON_FORWARD"];
const NAMED_KEY = /^(Enter|Tab|Backspace|Delete|Escape|Insert|Home|End|Page\w+|Arrow\w+|F\d+)$/;
const PIXELS_PER_NOTCH = 100;
const PIXELS_PER_LINE = 34;
/** A finger that moves further than this scrolls. */
const TAP_PIXELS = 10;
const IS_APPLE = /Mac|iPhone|iPad/.test(navigator.userAgent);

/**
 * The person's key for shortcuts becomes that of the desktop.
 * @param {MouseEvent | KeyboardEvent} event
 */
function modifiers({ shiftKey, altKey, ctrlKey, metaKey }) {
  const held = IS_APPLE ? { mod: metaKey, ctrl: ctrlKey } : { mod: ctrlKey, cmd: metaKey };
  return Object.entries({ ...held, alt: altKey, shift: shiftKey }).flatMap(([name, down]) =>
    down ? [name] : [],
  );
}

/**
 * Empty for a key that makes text, or a paste: those arrive by their own events.
 * @param {KeyboardEvent} event
 */
function chordOf(event) {
  const held = modifiers(event);
  const makesText =
    event.getModifierState("AltGraph") || (IS_APPLE && !event.metaKey && !event.ctrlKey);
  const isShortcut =
    [...event.key].length === 1 && !makesText && held.some((name) => name !== "shift");
  const name = event.key === " " ? "space" : event.key;
  const chord = [...held, name].join("+");
  const pastes = ["mod+v", "mod+shift+v", "shift+insert"].includes(chord.toLowerCase());
  return !event.isComposing && !pastes && (isShortcut || NAMED_KEY.test(event.key)) ? chord : "";
}

/**
 * @param {HTMLTextAreaElement} keys Has the focus, so that input methods and a phone's keyboard work.
 * @param {(...steps: Step[]) => void} send
 * @param {() => void} leave
 */
export function watchKeys(keys, send, leave) {
  const flush = () => {
    if (keys.value) send({ typeText: { text: keys.value } });
    keys.value = "";
  };
  keys.onkeydown = (event) => {
    const chord = chordOf(event);
    if (!chord) return;
    event.preventDefault();
    if (chord === "F8") leave();
    else send({ pressKey: { chord } });
  };
  keys.addEventListener("beforeinput", ({ inputType }) => {
    // A phone's keyboard names no keys.
    if (inputType === "deleteContentBackward" && !keys.value)
      send({ pressKey: { chord: "Backspace" } });
  });
  keys.addEventListener("input", (event) => {
    if (!(event instanceof InputEvent && event.isComposing)) flush();
  });
  keys.addEventListener("compositionend", flush);
  keys.onpaste = (event) => {
    event.preventDefault();
    const text = event.clipboardData?.getData("text/plain") ?? "";
    // One short line may be a password, which is to be on no clipboard that agents read.
    if (text)
      send(/^[^\p{Cc}]{1,1000}$/u.test(text) ? { typeText: { text } } : { paste: { text } });
  };
}

/**
 * @param {HTMLCanvasElement} canvas
 * @param {HTMLTextAreaElement} keys Hidden unless the person has the desktop.
 * @param {(...steps: Step[]) => void} send
 */
export function watchPointer(canvas, keys, send) {
  /** @type {Map<number, string[]>} The buttons that are down, each with its modifiers. */
  const down = new Map();
  const wheel = { dx: 0, dy: 0 };
  let finger = { x: 0, y: 0, travel: 0 };

  /** @param {MouseEvent} event */
  const pointOf = ({ clientX, clientY }) => {
    const box = canvas.getBoundingClientRect();
    const within = (/** @type {number} */ share, /** @type {number} */ size) =>
      Math.min(Math.max(Math.floor(share * size), 0), size - 1);
    return {
      x: within((clientX - box.x) / box.width, canvas.width),
      y: within((clientY - box.y) / box.height, canvas.height),
    };
  };
  /** @type {(event: MouseEvent, right: number, downwards: number) => void} */
  const scroll = (event, right, downwards) => {
    const dx = Math.trunc((wheel.dx += right) / PIXELS_PER_NOTCH);
    const dy = Math.trunc((wheel.dy += downwards) / PIXELS_PER_NOTCH);
    wheel.dx -= dx * PIXELS_PER_NOTCH;
    wheel.dy -= dy * PIXELS_PER_NOTCH;
    if (dx || dy) send({ scroll: { point: pointOf(event), dx, dy } });
  };
  /** @type {(event: MouseEvent, number: number) => void} */
  const release = (event, number) => {
    const [held, button] = [down.get(number), BUTTONS[number]];
    if (!held || !button) return;
    down.delete(number);
    send(
      { buttonUp: { point: pointOf(event), button } },
      ...held.map((key) => ({ keyUp: { key } })),
    );
  };
  /** @type {<Type extends keyof HTMLElementEventMap>(type: Type, use: (event: HTMLElementEventMap[Type]) => void) => void} */
  const on = (type, use) => {
    canvas.addEventListener(
      type,
      (event) => {
        if (keys.hidden) return;
        event.preventDefault();
        use(event);
      },
      { passive: false },
    );
  };

  on("contextmenu", () => undefined);
  on("wheel", (event) => {
    const unit = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 1 : PIXELS_PER_LINE;
    scroll(event, event.deltaX * unit, event.deltaY * unit);
  });
  on("mousedown", () => undefined);
  on("pointerdown", (event) => {
    canvas.setPointerCapture(event.pointerId);
    finger = { x: event.clientX, y: event.clientY, travel: 0 };
    const [held, button] = [modifiers(event), BUTTONS[event.button]];
    if (event.pointerType === "touch" || !button) return;
    keys.focus({ preventScroll: true });
    down.set(event.button, held);
    send(...held.map((key) => ({ keyDown: { key } })), {
      buttonDown: { point: pointOf(event), button },
    });
  });
  on("pointermove", (event) => {
    if (event.pointerType !== "touch") return send({ move: { point: pointOf(event) } });
    const [right, downwards] = [finger.x - event.clientX, finger.y - event.clientY];
    finger = {
      x: event.clientX,
      y: event.clientY,
      travel: finger.travel + Math.hypot(right, downwards),
    };
    if (finger.travel > TAP_PIXELS) scroll(event, 3 * right, 3 * downwards);
  });
  on("pointerup", (event) => {
    for (const number of down.keys()) release(event, number);
    if (event.pointerType !== "touch" || finger.travel > TAP_PIXELS) return;
    keys.focus({ preventScroll: true });
    send({ click: { point: pointOf(event) } });
  });
  on("pointercancel", (event) => {
    for (const number of down.keys()) release(event, number);
  });
}
