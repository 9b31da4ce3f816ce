// Keeps the browser from acting on input that is meant for the world, and takes dropped files.

import { take } from "./host.js";
import { texts } from "./texts.js";

/**
 * The keys whose default action is prevented, alone and with Ctrl or Cmd. All others keep their
 * meaning in the browser, such as reload, the address bar and, above all, paste.
 */
const PLAIN_KEYS = new Set([" ", "F1", "F2", "F9", "ArrowUp", "ArrowDown", "Backspace", "/", "'"]);
const COMMAND_KEYS = new Set(["s", "o", "z", "y", "a"]);

/** @param {HTMLElement} world */
export function listen(world) {
  const prevent = (/** @type {Event} */ event) => event.preventDefault();
  world.addEventListener("contextmenu", prevent);
  // The wheel still scrolls a page that embeds Shoal, until Shoal has been clicked.
  world.addEventListener("wheel", (event) => document.hasFocus() && prevent(event), {
    passive: false,
  });
  world.addEventListener("auxclick", prevent);
  world.setAttribute("aria-label", texts.canvas);
  let mayLeave = false;
  world.addEventListener("keydown", (event) => {
    // Tab goes from one of the program's controls to the next. After Escape, it leaves the canvas.
    if (event.key === "Tab" && !mayLeave) event.preventDefault();
    if (event.key !== "Shift") mayLeave = event.key === "Escape";
    const isCommand = event.ctrlKey || event.metaKey;
    if (isCommand ? COMMAND_KEYS.has(event.key.toLowerCase()) : PLAIN_KEYS.has(event.key)) {
      event.preventDefault();
    }
  });
  window.addEventListener("dragover", prevent);
  window.addEventListener("drop", (event) => {
    event.preventDefault();
    take([...(event.dataTransfer?.files ?? [])], false);
  });
}
