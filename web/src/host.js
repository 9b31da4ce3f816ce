// The functions that the program calls through `src/ui/browser/host.rs`, and the queue of events
// (`News`) that it reads in each frame.

import { element } from "./cover.js";
import * as files from "./files.js";
import { explain, withGesture } from "./gesture.js";
import { texts } from "./texts.js";

/** The limit for picked files. Opening a file needs several copies of it in the page's memory. */
const MAX_FILE_MEGABYTES = 256;

/** Fires `begin`, `news`, and `stop` with the cause as its detail. */
export const events = new EventTarget();

/** @type {object[]} */
const news = [];
/** @type {Uint8Array | undefined} */
let fontBytes;
let hasAskedForFont = false;

/** @param {{ kind: string, [field: string]: unknown }} item One of the program's `News`. */
export function tell(item) {
  news.push(item);
  events.dispatchEvent(new Event("news"));
}

export function nextNews() {
  return news.length > 0 ? JSON.stringify(news.shift()) : undefined;
}

export function address() {
  return location.href;
}

export function page() {
  return location.origin + location.pathname;
}

/** @param {string} link */
export function showAddress(link) {
  history.replaceState(null, "", link);
}

/** @param {string} link */
export async function share(link) {
  showAddress(link);
  tell({ kind: (await copy(link, texts.copyLink)) ? "copied" : "notCopied" });
}

/** @param {string} text */
export function copyText(text) {
  copy(text, texts.copyText);
}

/**
 * @param {string} text
 * @param {string} label
 */
async function copy(text, label) {
  // There is no clipboard where the page is not served securely.
  if (!navigator.clipboard) return false;
  return withGesture(() => navigator.clipboard.writeText(text), label);
}

export function isFullScreen() {
  return Boolean(document.fullscreenElement);
}

/** @param {boolean} isWanted */
export function setFullScreen(isWanted) {
  // The whole page and not just the canvas, which would leave the element for typing behind.
  const enter = () => document.documentElement.requestFullscreen();
  if (!document.fullscreenEnabled) explain(texts.noFullScreen);
  else if (isWanted) withGesture(enter, texts.fillScreen);
  else document.exitFullscreen().catch(console.warn);
}

export function dropFragment() {
  if (location.hash) showAddress(page() + location.search);
}

export function begin() {
  events.dispatchEvent(new Event("begin"));
}

/** @param {string} cause */
export function stop(cause) {
  events.dispatchEvent(new CustomEvent("stop", { detail: cause }));
}

/**
 * @param {string} accept
 * @param {boolean} isImport
 */
export function pick(accept, isImport) {
  // The input stays in the document, so that it is not garbage-collected while the player chooses.
  const picker = /** @type {HTMLInputElement} */ (element("picker"));
  // The value is cleared, so that choosing the same file again also fires `change`.
  Object.assign(picker, { accept, multiple: !isImport, value: "" });
  picker.onchange = () => take([...(picker.files ?? [])], isImport);
  // Unlike `click`, `showPicker` throws when the browser refuses it.
  withGesture(() => picker.showPicker(), texts.chooseFile);
}

/**
 * Opens the first save or scene among some files. The others are kept, since it may refer to them.
 * @param {File[]} chosen
 * @param {boolean} isImport
 */
export async function take(chosen, isImport) {
  const main = chosen.find((file) => /\.(shoal|toml)$/i.test(file.name)) ?? chosen[0];
  if (!main) return;
  if (chosen.reduce((bytes, file) => bytes + file.size, 0) > MAX_FILE_MEGABYTES * 2 ** 20) {
    const cause = `${main.name}: it is larger than the limit of ${MAX_FILE_MEGABYTES} MB`;
    return tell({ kind: "refused", cause });
  }
  try {
    for (const file of chosen) files.hold(file.name, new Uint8Array(await file.arrayBuffer()));
    tell({ kind: "chosen", name: main.name, isImport });
  } catch (error) {
    tell({ kind: "refused", cause: `${main.name}: ${error}` });
  }
}

export function font() {
  if (!hasAskedForFont) fetchFont(1);
  hasAskedForFont = true;
  return fontBytes;
}

/** @param {number} patience How many seconds to wait before trying again. It doubles with each failure. */
async function fetchFont(patience) {
  try {
    const response = await fetch(new URL("japanese.otf", import.meta.url));
    if (!response.ok) throw new Error(`HTTP ${response.status}`);
    fontBytes = new Uint8Array(await response.arrayBuffer());
    tell({ kind: "font" });
  } catch (error) {
    if (patience === 4) tell({ kind: "noFont", cause: `${error}` });
    setTimeout(fetchFont, patience * 1000, Math.min(2 * patience, 60));
  }
}

/** @param {string} text */
export function announce(text) {
  element("announcer").textContent = text;
}

/** Passes on the visitor's wishes for less motion and larger text, now and when the first changes. */
export function followWishes() {
  const USUAL_TEXT_PIXELS = 16;
  const motion = matchMedia("(prefers-reduced-motion: reduce)");
  const send = () => {
    const pixels = Number.parseFloat(getComputedStyle(document.documentElement).fontSize);
    tell({ kind: "wishes", lessMotion: motion.matches, textScale: pixels / USUAL_TEXT_PIXELS });
  };
  motion.addEventListener("change", send);
  send();
}
