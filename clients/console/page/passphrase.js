import { make, sentence } from "./dom.js";

/**
 * A form that hands on a passphrase, and keeps nothing of it.
 * @param {string} label Of its button.
 * @param {(passphrase: string) => Promise<unknown>} use
 * @param {HTMLElement} other The button beside that.
 */
export function passphraseForm(label, use, other) {
  const field = make("input");
  // A browser that saved it would fill it in for whoever drives that browser.
  Object.assign(field, { type: "password", autocomplete: "one-time-code", required: true });
  field.addEventListener("input", (event) => {
    const how = event instanceof InputEvent ? event.inputType : "";
    if (!how || how === "insertReplacementText") field.value = "";
  });
  const send = make("button", "primary", label);
  const problem = make("p", "problem");
  problem.role = "alert";
  const form = make("form", "", make("label", "", "Your passphrase", field), send, other, problem);
  form.onsubmit = (event) => {
    event.preventDefault();
    const passphrase = field.value;
    field.value = problem.textContent = "";
    send.disabled = true;
    use(passphrase)
      .catch((/** @type {unknown} */ error) => (problem.textContent = sentence(error)))
      .finally(() => (send.disabled = false));
  };
  return form;
}
