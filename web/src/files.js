// The program's file system, which `src/page/platform.rs` calls.
//
// The program cannot await, so every file is held in memory. Those under `kept/` are also copied to
// the database and to other tabs. Those under `tab/` are short texts that survive a reload of this
// tab alone. Writing any other file downloads it.

import * as database from "./database.js";

/** @typedef {import("./database.js").Entry} Entry */

const KEPT = "kept/";
const TAB = "tab/";
const RETRY_MS = 5000;

/** @type {Map<string, Entry>} */
const files = new Map();
/**
 * The files whose latest change has not been sent to the database, or has failed to be stored.
 * @type {Set<string>}
 */
const unsent = new Set();
/**
 * The file names of each write that the database has yet to answer.
 * @type {Set<string[]>}
 */
const underWay = new Set();
/**
 * The files that another tab has changed. Its version is newer than what a read may find.
 * @type {Set<string>}
 */
const changedElsewhere = new Set();

/**
 * Whether the database has been read. Nothing is stored before that, or it could overwrite files
 * that this tab has not seen.
 */
let hasRead = false;
let isStoreQueued = false;
let hasAskedToPersist = false;
/** @type {string | undefined} */
let failure;
/** @type {ReturnType<typeof setTimeout> | undefined} */
let retry;
/** @type {(cause: string | undefined) => void} */
let report = () => {};
/** @type {BroadcastChannel | undefined} */
let otherTabs;

/**
 * Reads the stored files from the database, and then starts the program.
 * @param {() => Promise<unknown>} start
 * @param {typeof report} onChange Gets the cause when storing fails, and `undefined` once it works.
 */
export async function openThen(start, onChange) {
  report = onChange;
  try {
    otherTabs = new BroadcastChannel(database.NAME);
    otherTabs.onmessage = ({ data }) => {
      changedElsewhere.add(data.name);
      set(data.name, data.entry);
    };
    window.addEventListener("pageshow", ({ persisted }) => persisted && readAgain());
    readTabFiles();
    await readDatabase();
  } catch (error) {
    fail(error);
  }
  await start();
}

async function readDatabase() {
  for (const [name, entry] of await database.readAll()) {
    if (!changedElsewhere.has(name) && !(hasRead && isUnstored(name))) set(name, entry);
  }
  hasRead = true;
}

/**
 * Reads the database again after the page comes back from the back/forward cache, where it has
 * missed what other tabs did. Until the read ends it forgets the stored worlds, so that an autosave
 * makes a new entry instead of overwriting a newer drawing.
 */
function readAgain() {
  changedElsewhere.clear();
  for (const name of names()) {
    if (name.startsWith(KEPT) && isWork(name) && !isUnstored(name)) files.delete(name);
  }
  readDatabase().catch(fail);
}

/** @param {string} name */
function isUnstored(name) {
  return unsent.has(name) || [...underWay].some((names) => names.includes(name));
}

function readTabFiles() {
  const prefix = `${database.NAME} `;
  for (const [key, text] of Object.entries(window.sessionStorage ?? {})) {
    if (key.startsWith(prefix)) hold(key.slice(prefix.length), new TextEncoder().encode(text));
  }
}

/**
 * @param {string} name
 * @param {Entry | undefined} entry
 */
function set(name, entry) {
  if (entry) files.set(name, entry);
  else files.delete(name);
}

/**
 * @param {string} name
 * @param {Entry | undefined} entry
 */
function change(name, entry) {
  set(name, entry);
  if (name.startsWith(TAB)) storeForTab(name, entry);
  if (!name.startsWith(KEPT)) return;
  otherTabs?.postMessage({ name, entry });
  unsent.add(name);
  if (!isStoreQueued) queueMicrotask(store);
  isStoreQueued = true;
}

/**
 * @param {string} name
 * @param {Entry | undefined} entry
 */
function storeForTab(name, entry) {
  const key = `${database.NAME} ${name}`;
  try {
    if (entry) sessionStorage.setItem(key, new TextDecoder().decode(entry.bytes));
    else sessionStorage.removeItem(key);
  } catch (error) {
    // Losing these files does no harm. They are only reminders, such as which world to offer first.
    console.warn(error);
  }
}

/** Stores all the unsent changes in one transaction, so that a renamed file is never missing. */
async function store() {
  const names = [...unsent];
  unsent.clear();
  underWay.add(names);
  isStoreQueued = false;
  try {
    if (!hasRead) await readDatabase();
    await send(names);
    if (names.some(isWork)) askToPersist();
    if (failure && unsent.size === 0) {
      failure = undefined;
      report(undefined);
    }
  } catch (error) {
    for (const name of names) unsent.add(name);
    fail(error);
    if (database.isFull(error)) await storeWhatFits(names);
  }
  underWay.delete(names);
}

/** @param {string[]} names */
function send(names) {
  return database.write(() => names.map((name) => [name, files.get(name)]));
}

/**
 * Stores files one at a time, so that one world that is too large does not keep the others out.
 * @param {string[]} names
 */
async function storeWhatFits(names) {
  for (const name of names.filter((name) => files.has(name))) {
    unsent.delete(name);
    await send([name]).catch(() => unsent.add(name));
  }
}

/** @param {unknown} error */
function fail(error) {
  if (!failure) report(String(error));
  failure = String(error);
  clearTimeout(retry);
  retry = setTimeout(store, RETRY_MS);
}

/**
 * Whether a file is a world or a stamp, and not something that the player would not miss.
 * @param {string} name
 */
function isWork(name) {
  return name.endsWith(".shoal");
}

/**
 * Asks the browser to keep the storage for good. Otherwise it may clear it when it needs space, and
 * Safari clears it after a week.
 */
function askToPersist() {
  if (!hasAskedToPersist) navigator.storage?.persist?.().catch(console.warn);
  hasAskedToPersist = true;
}

/** Whether closing the page now could lose a world or a stamp. */
export function hasUnstored() {
  return names().some((name) => isWork(name) && isUnstored(name));
}

export function isStoring() {
  return isStoreQueued || underWay.size > 0;
}

export function storingFailure() {
  return failure;
}

/**
 * Keeps a file in memory only, until the tab closes, as for one that the player has picked.
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function hold(name, bytes) {
  set(name, { bytes, written: Date.now() });
}

/**
 * @param {string} name
 * @param {Uint8Array<ArrayBuffer>} bytes
 */
export function download(name, bytes) {
  const href = URL.createObjectURL(new Blob([bytes]));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}

/**
 * @param {string} name
 * @param {Uint8Array} view A view into the program's memory, which is valid only during this call.
 */
export function write(name, view) {
  const bytes = view.slice();
  if (name.startsWith(KEPT) || name.startsWith(TAB)) {
    return change(name, { bytes, written: Date.now() });
  }
  download(name, bytes);
  // A downloaded save also stays in memory, so that "Open recent" can open it.
  if (name.endsWith(".shoal")) hold(name, bytes);
}

/**
 * @param {string} name
 * @param {number} length
 */
export function read(name, length) {
  return files.get(name)?.bytes.subarray(0, length);
}

/** @param {string} name */
export function size(name) {
  return files.get(name)?.bytes.length;
}

/** @param {string} name */
export function written(name) {
  return files.get(name)?.written;
}

export function names() {
  return [...files.keys()];
}

/** @param {string} name */
export function remove(name) {
  change(name, undefined);
  // A full database refuses any transaction that also adds something, so the removal is sent on its
  // own too. If this fails, the change above still removes the file.
  if (failure && hasRead) send([name]).catch(console.warn);
}

/**
 * @param {string} from
 * @param {string} to
 */
export function rename(from, to) {
  change(to, files.get(from));
  change(from, undefined);
}

export function uniqueName() {
  return crypto.getRandomValues(new BigUint64Array(1))[0].toString(16).padStart(16, "0");
}

/**
 * How many seconds the player's clock was ahead of UTC at a moment.
 * @param {number} milliseconds
 */
export function utcOffset(milliseconds) {
  return -60 * new Date(milliseconds).getTimezoneOffset();
}
