// Does what a browser allows only in answer to the user's gesture.
//
// The program hears of a click a frame or two later. By the HTML standard the click still counts then.
// WebKit, for some calls, counts it only inside its own handler, and in timers that this has set for
// up to a second. So a refused call is tried again from such timers, and last from a real button.

import { element, show } from "./cover.js";
import { texts } from "./texts.js";

const TIMERS_MS = [0, 25, 50, 100, 150, 200, 300, 400, 500, 650, 800, 950];

const question = /** @type {HTMLDialogElement} */ (element("question"));

/** The timers of the latest gesture that have yet to run. @type {number[]} */
let timers = [];
/** What the next of them runs. @type {(() => void)[]} */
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
 * @param {string} label For the button, should one be needed.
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
 * Says why no gesture would help.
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
