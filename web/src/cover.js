// The cover that hides the canvas while the program loads, and shows an error if it stops.

import { texts } from "./texts.js";

/** @param {string} id */
export function element(id) {
  const found = document.getElementById(id);
  if (!found) throw new Error(`the page has no #${id}`);
  return found;
}

/** @param {number} share How much of the program has been downloaded, from 0 to 1. */
export function showProgress(share) {
  element("progress").setAttribute("value", String(share));
}

export function hide() {
  element("cover").hidden = true;
}

/**
 * @param {"noGraphics" | "notLoaded" | "stopped"} what
 * @param {string} cause
 * @param {() => void} [rescue] Downloads the world, if there is one.
 */
export function showError(what, cause, rescue) {
  element("cover").hidden = false;
  element("progress").hidden = true;
  show("message", cause ? `${texts[what]} (${cause})` : texts[what]);
  show("reload", texts.reload).onclick = () => location.reload();
  if (rescue) show("rescue", texts.rescue).onclick = rescue;
}

/**
 * @param {string} id
 * @param {string} text
 */
export function show(id, text) {
  const shown = element(id);
  shown.textContent = text;
  shown.hidden = false;
  return shown;
}
