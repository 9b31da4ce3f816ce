// A hidden input element, which has the focus while one of the program's text fields has it. Plain
// keys are forwarded to the canvas. Text from a phone's keyboard or an input method is sent to the
// program as `News`.

import { element } from "./cover.js";
import { tell } from "./host.js";

const world = element("world");
const field = /** @type {HTMLInputElement} */ (element("typing"));
/**
 * The input always holds this text, because a phone's keyboard reports Backspace only if there is
 * something to delete.
 */
const FILLER = " ";
/** The `keyCode` of a key that an input method has taken. */
const COMPOSING = 229;

let isTyping = false;

/**
 * @param {number} x
 * @param {number} y
 */
export function startTyping(x, y) {
  field.style.translate = `${x}px ${y}px`;
  if (isTyping) return;
  isTyping = true;
  focusField();
}

export function stopTyping() {
  if (!isTyping) return;
  isTyping = false;
  if (document.activeElement === field) world.focus();
}

function focusField() {
  field.value = FILLER;
  field.focus({ preventScroll: true });
}

/** @param {KeyboardEvent} event */
function passOn(event) {
  if (event.isComposing || event.keyCode === COMPOSING) return;
  // A paste must not be prevented, or the program would get no `paste` event.
  const isPaste = (event.ctrlKey || event.metaKey) && event.key.toLowerCase() === "v";
  if (!isPaste) event.preventDefault();
  world.dispatchEvent(new KeyboardEvent(event.type, event));
}

field.addEventListener("keydown", passOn);
field.addEventListener("keyup", passOn);
field.addEventListener("compositionupdate", ({ data }) => {
  tell({ kind: "typed", text: data, isDraft: true });
});
field.addEventListener("compositionend", ({ data }) => {
  tell({ kind: "typed", text: data, isDraft: false });
  field.value = FILLER;
});
field.addEventListener("beforeinput", (event) => {
  if (event.isComposing) return;
  event.preventDefault();
  if (event.inputType === "insertText" && event.data) {
    tell({ kind: "typed", text: event.data, isDraft: false });
  } else if (event.inputType === "deleteContentBackward") {
    for (const type of ["keydown", "keyup"]) {
      world.dispatchEvent(new KeyboardEvent(type, { key: "Backspace", code: "Backspace" }));
    }
  }
});

// A press on the canvas takes the focus away. It is given back within the click, because an iPhone
// shows its keyboard only during a tap.
world.addEventListener("click", () => {
  if (isTyping) focusField();
});
// The canvas's `blur` is hidden from the program when the focus goes to the input. Otherwise the
// program would think that its window had lost the focus, and hide the text cursor.
window.addEventListener(
  "blur",
  (event) => {
    if (event.relatedTarget === field) event.stopPropagation();
  },
  { capture: true },
);
