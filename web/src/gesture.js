// Makes the calls that a browser allows only in response to a user gesture, such as a click.
//
// The program handles a click a frame or two after it happens. By the HTML standard the click still
// counts then. But for some calls WebKit counts it only inside its own handler, and for up to a
// second in timers that the handler has set. So a refused call is tried again from such a timer,
// and finally from an HTML button that the player presses.

import { element, show } from "./cover.js";
import { texts } from "./texts.js";

const TIMERS_MS = [0, 25, 50, 100, 150, 200, 300, 400, 500, 650, 800, 950];

const question = /** @type {HTMLDialogElement} */ (element("question"));

/** The timers of the latest gesture that have yet to run. @type {number[]} */
let timers = [];
/** The callbacks that the next of those timers runs. @type {(() => void)[]} */
const waiting = [];

for (const type of ["click", "keydown"]) {
  window.addEventListener(type, (event) => event.isTrusted && setTimers(), { capture: true });
}

function setTimers() {
  for (const timer of timers) clearTimeout(timer);
  timers = TIMERS_MS.map((delay) =>
    setTimeout(() => {
      timers.shift();
      for (const run of waiting.splice(0)) run();
    }, delay),
  );
}

/**
 * @param {() => unknown} action Throws or rejects if the browser refuses it.
 * @param {string} label The text of the button, if one turns out to be needed.
 * @returns {Promise<boolean>} Whether it was done.
 */
export async function withGesture(action, label) {
  return (await attempt(action)) || (await inTimer(action)) || byButton(action, label);
}

/** @param {() => unknown} action */
async function attempt(action) {
  try {
    await action();
    return true;
  } catch {
    return false;
  }
}

/**
 * @param {() => unknown} action
 * @returns {Promise<boolean>}
 */
function inTimer(action) {
  return new Promise((resolve) => {
    if (timers.length > 0) waiting.push(() => resolve(attempt(action)));
    else resolve(false);
  });
}

/**
 * @param {() => unknown} action
 * @param {string} label
 * @returns {Promise<boolean>}
 */
function byButton(action, label) {
  return new Promise((resolve) => {
    show("proceed", label).onclick = () => {
      resolve(attempt(action));
      question.close();
    };
    question.onclose = () => resolve(false);
    showQuestion(texts.needsPress);
  });
}

/**
 * Shows a message without a button to proceed, for something that this browser cannot do at all.
 * @param {string} text
 */
export function explain(text) {
  element("proceed").hidden = true;
  showQuestion(text);
}

/** @param {string} text */
function showQuestion(text) {
  show("reason", text);
  show("close", texts.close).onclick = () => question.close();
  if (!question.open) question.showModal();
}
