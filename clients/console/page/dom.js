/** Builds the page. A string always becomes text, never markup. */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} classes
 * @param {(Node | string)[]} children
 */
export function make(tag, classes = "", ...children) {
  const element = document.createElement(tag);
  element.className = classes;
  element.append(...children);
  return element;
}

/**
 * What an app or an agent chose, kept from turning its neighbours around.
 * @param {string} text
 */
export function theirs(text) {
  return make("bdi", "", text);
}

/** @param {string} id */
export function part(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/** @param {unknown} error */
export function sentence(error) {
  const text = error instanceof Error ? error.message : String(error);
  return `${text.charAt(0).toUpperCase()}${text.slice(1)}.`;
}

const NOTICE_MS = 8000;
let noticeTimer = 0;

/**
 * Shows it for a while.
 * @param {string} text
 */
export function notice(text) {
  part("notice").textContent = text;
  clearTimeout(noticeTimer);
  noticeTimer = setTimeout(() => (part("notice").textContent = ""), NOTICE_MS);
}

/** @param {unknown} error */
export function complain(error) {
  notice(sentence(error));
}

/**
 * @param {string} label
 * @param {() => Promise<unknown>} run
 */
export function button(label, run, classes = "") {
  const element = make("button", classes, label);
  element.type = "button";
  element.onclick = () => run().catch(complain);
  return element;
}

/** @param {string[]} steps */
export function stepList(steps) {
  return make("ol", "steps", ...steps.map((step) => make("li", "", theirs(step))));
}

/**
 * Resolves once they can be seen.
 * @param {SignedPicture[]} pictures
 */
export function figures(pictures) {
  return Promise.all(
    pictures.map(async ({ name, svg }) => {
      if (!svg) return make("small", "", `${name}: the picture is no longer kept`);
      const image = make("img");
      image.alt = name;
      image.src = `data:image/svg+xml,${encodeURIComponent(svg)}`;
      await image.decode();
      return make("figure", "", image, make("figcaption", "", name));
    }),
  );
}

/**
 * Makes the children of `parent` one for each item, and leaves alone those that it has.
 * @template Item
 * @param {HTMLElement} parent
 * @param {Map<string, Item>} items
 * @param {(item: Item) => HTMLElement} create
 */
export function reconcile(parent, items, create) {
  const known = new Set();
  for (const child of [...parent.children]) {
    const key = child.getAttribute("data-key") ?? "";
    if (items.has(key)) known.add(key);
    else child.remove();
  }
  for (const [key, item] of items) {
    if (!known.has(key)) parent.appendChild(create(item)).dataset.key = key;
  }
}
