// Serves web/dist as a plain file server would, and opens it in a browser.

import { execFileSync } from "node:child_process";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { extname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { IS_FIREFOX, launch } from "./browsers.js";

export const ROOT = fileURLToPath(new URL("../..", import.meta.url));
export const DIST = join(ROOT, "web/dist");
const PROGRAM = process.env.SHOAL ?? join(ROOT, "target/debug/shoal");
const FOLDER = "/class/7b/";
const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".svg": "image/svg+xml",
  ".wasm": "application/wasm",
};

/** How long a test waits for anything. Only one that fails takes that long. */
export const PATIENCE_MS = 120_000;
/** The options of a test that needs Chromium's own protocol. */
export const CHROMIUM_ONLY = { skip: IS_FIREFOX && "it needs Chromium's protocol" };
/** The options of a test of Shoal's own logic, to which a second browser would add nothing. */
export const ONE_BROWSER = { skip: IS_FIREFOX && "it does not depend on the browser" };
/** WebGL2 runs in software here, so a test that does not look or click has few pixels drawn. */
export const TINY = { viewport: { width: 240, height: 300 } };
/** An empty box, paused, with sand in hand. */
export const SANDBOX = "?scene=classic-sand&ticks=0";
/** Where the menus and their entries are, in pixels, in a window of the usual size. */
export const MENU = {
  file: [52, 19],
  restore: [110, 147],
  copyMoment: [150, 256],
  copyStart: [150, 281],
  import: [130, 340],
  edit: [87, 19],
  keepStamp: [130, 232],
  view: [127, 19],
  fullScreen: [170, 341],
};

/** What the desktop program prints. */
export function desktop(...args) {
  return execFileSync(PROGRAM, args.map(String), { encoding: "utf8" });
}

export function desktopSummary(...args) {
  return JSON.parse(desktop("run", ...args));
}

export class Site {
  /** Each file that was asked for, and its bytes. */
  served = new Map();
  isDown = false;
  isOverloaded = false;
  /** Whether it falls silent in the middle of each file. */
  isStalling = false;
  /** Whether it redirects `index.html` to its folder, as some hosts do. */
  hidesIndex = false;
  /** Lets a test serve another version. */
  readFile = (name) => readFile(join(DIST, name));
  /** Lets a test send the headers of another kind of host. */
  headersOf = (name) => ({ "Content-Type": TYPES[extname(name)] ?? "application/octet-stream" });

  /** Starts the server and a browser. */
  static async start() {
    const site = await Site.serve();
    site.browser = await launch();
    return site;
  }

  /** Starts the server alone. */
  static async serve() {
    const site = new Site();
    site.server = createServer((request, response) => site.answer(request, response));
    await new Promise((listening) => site.server.unref().listen(0, "127.0.0.1", listening));
    site.address = `http://127.0.0.1:${site.server.address().port}${FOLDER}`;
    return site;
  }

  async answer(request, response) {
    if (this.isDown) return response.destroy();
    if (this.isOverloaded) return response.writeHead(503).end();
    const { pathname, search } = new URL(request.url, this.address);
    if (this.hidesIndex && pathname.endsWith("/index.html")) {
      return response.writeHead(308, { Location: FOLDER + search }).end();
    }
    const name = pathname.slice(FOLDER.length) || "index.html";
    const bytes = await this.readFile(name).catch(() => undefined);
    if (!bytes || !pathname.startsWith(FOLDER)) return response.writeHead(404).end();
    this.served.set(name, bytes);
    response.writeHead(200, this.headersOf(name));
    if (this.isStalling) response.write(bytes.slice(0, bytes.length / 2));
    else response.end(bytes);
  }

  /** A fresh browser profile, with empty storage, which is closed when the test ends. */
  async visitor(test, options = {}) {
    const viewport = { width: 1120, height: 600 };
    const visitor = await this.browser.newContext({ viewport, locale: "en", ...options });
    visitor.setDefaultTimeout(PATIENCE_MS);
    test?.after(() => visitor.close());
    return visitor;
  }

  /** Opens a tab, and waits until the world runs. */
  async open(visitor, ending = "") {
    const tab = await visitor.newPage();
    // The first listener asks the browser to report file pickers. A busy one can take keys before
    // that request, and would then open a picker unseen, so it is made before the page loads.
    tab.on("filechooser", () => {});
    await tab.goto(ending.startsWith("http") ? ending : this.address + ending);
    await running(tab);
    return tab;
  }

  async stop() {
    await this.browser?.close();
    this.server.close();
    this.server.closeAllConnections();
  }
}

export async function running(tab) {
  await tab.waitForFunction(() => window.shoal);
  await frames(tab, 6);
}

export function frames(tab, count = 3) {
  return tab.evaluate(async (count) => {
    for (let frame = 0; frame < count; frame++) await new Promise(requestAnimationFrame);
  }, count);
}

export function summary(tab) {
  return tab.evaluate(() => window.shoal.summary());
}

/** Asks until the answer is truthy, and returns it. */
export async function eventually(ask, describe = () => `never ${ask}`) {
  const deadline = Date.now() + PATIENCE_MS;
  for (;;) {
    const answer = await ask();
    if (answer) return answer;
    if (Date.now() > deadline) throw new Error(describe());
    await sleep(300);
  }
}

/** Waits for a summary of which something holds, and returns it. */
export async function until(tab, holds) {
  let now;
  const ask = async () => {
    now = await summary(tab);
    return holds(now);
  };
  await eventually(ask, () => `never ${holds}: ${JSON.stringify(now)}`);
  return now;
}

/** Finds out what is on the clipboard by a real paste, which the program does not get. */
export async function clipboard(tab) {
  await tab.evaluate(() => {
    window.pasted = undefined;
    const take = (event) => {
      event.stopImmediatePropagation();
      window.pasted = [event.clipboardData.getData("text/plain")];
    };
    window.addEventListener("paste", take, { capture: true, once: true });
  });
  await press(tab, "Control+v");
  return (await eventually(() => tab.evaluate(() => window.pasted)))[0];
}

/**
 * Waits for something that needs a gesture. After a very slow frame the page asks for a further press,
 * and then gets it.
 */
export async function granted(tab, isDone) {
  const placeOfButton = () => {
    const { x, y, width, height } = document.querySelector("#proceed").getBoundingClientRect();
    return width > 0 && [Math.round(x + width / 2), Math.round(y + height / 2)];
  };
  return eventually(
    async () => {
      const place = await tab.evaluate(placeOfButton);
      if (place) await click(tab, place);
      return isDone();
    },
    () => `never ${isDone}`,
  );
}

/** Chooses an entry of the File menu, and returns the link that this puts on the clipboard. */
export async function copyLink(tab, entry) {
  await tab.evaluate(() => {
    Object.assign(window, { hasCopied: false, copyAttempts: 0 });
    navigator.clipboard.writeText = async (text) => {
      window.copyAttempts++;
      await Clipboard.prototype.writeText.call(navigator.clipboard, text);
      window.hasCopied = true;
    };
  });
  // The menu is drawn on the canvas, so only the program's attempt shows that the entry was hit.
  const isChosen = async () => {
    await click(tab, MENU.file, entry);
    for (let wait = 0; wait < 20; wait++) {
      if (await tab.evaluate(() => window.copyAttempts > 0)) return true;
      await frames(tab);
      await sleep(300);
    }
    console.warn("The choice in the File menu did nothing.");
    await press(tab, "Escape");
    return false;
  };
  if (!(await isChosen()) && !(await isChosen())) throw new Error("no link was made in two tries");
  await granted(tab, () => tab.evaluate(() => window.hasCopied));
  return clipboard(tab);
}

/** Presses Ctrl+O, and chooses a file. */
export async function openFile(tab, path) {
  let picker;
  tab.once("filechooser", (opened) => {
    picker = opened;
  });
  await press(tab, "Control+o");
  await (await granted(tab, () => picker)).setFiles(path);
}

export async function drag(tab, ...places) {
  for (const [index, place] of places.entries()) {
    await tab.mouse.move(...place);
    await frames(tab);
    if (index === 0) await tab.mouse.down();
    await frames(tab);
  }
  await tab.mouse.up();
  await frames(tab);
}

export async function click(tab, ...places) {
  for (const place of places) await drag(tab, place);
}

export async function press(tab, chord) {
  const keys = chord.split("+");
  for (const key of keys) await tab.keyboard.down(key);
  await frames(tab, 2);
  for (const key of keys.reverse()) await tab.keyboard.up(key);
  await frames(tab, 2);
}
