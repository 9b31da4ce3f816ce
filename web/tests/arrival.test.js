// What a visitor downloads, and what happens without a network or without WebGL2.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { gzipSync } from "node:zlib";
import { DIST, eventually, ONE_BROWSER, running, Site, summary, TINY, until } from "./site.js";

const SCENE = "?scene=classic-boids&ticks=5";
const FULL_BUILD_ONLY = {
  skip: existsSync(join(DIST, "QUICK.txt")) && "the page was built with --quick",
};
const site = await Site.start();
after(() => site.stop());

const hasFont = () => [...site.served.keys()].some((name) => name.endsWith(".otf"));
const isInstalled = (tab) => tab.waitForFunction(() => navigator.serviceWorker.controller);

test("the first load is at most 5 MB from a plain host", FULL_BUILD_ONLY, async (t) => {
  await isInstalled(await site.open(await site.visitor(t, TINY), SCENE));
  const bytes = [...site.served.values()].reduce((sum, file) => sum + file.length, 0);
  assert.ok(bytes < 5e6, `${bytes} bytes in ${[...site.served.keys()]}`);
});

test("all files come from one host, and the font waits for Japanese", async (t) => {
  const visitor = await site.visitor(t, TINY);
  const elsewhere = [];
  visitor.on("request", (request) => {
    if (!request.url().startsWith(site.address)) elsewhere.push(request.url());
  });
  const tab = await site.open(visitor, SCENE);
  await isInstalled(tab);
  assert.ok(!hasFont());

  const font = tab.waitForResponse(/japanese\.otf/);
  await tab.goto(`${site.address}${SCENE}&lang=ja`);
  assert.ok((await font).ok());
  assert.deepEqual(elsewhere, []);
});

test("after one visit it works offline, and then takes a new version", async (t) => {
  const tab = await site.open(await site.visitor(t, TINY), SCENE);
  await isInstalled(tab);
  site.isDown = true;
  await tab.goto(`${site.address}index.html?scene=mill&ticks=3`);
  await running(tab);
  await until(tab, (now) => now.tick === 3);

  const { readFile } = site;
  t.after(() => Object.assign(site, { readFile }));
  site.isDown = false;
  site.readFile = async (name) => {
    const bytes = await readFile(name.replace("app-next", "app-"));
    const namesTheFolder = ["index.html", "offline.js"].includes(name);
    return namesTheFolder ? bytes.toString().replace("app-", "app-next") : bytes;
  };
  await tab.reload();
  await running(tab);
  assert.match(await tab.locator("#loader").getAttribute("src"), /^app-next/);
  const caches = () => tab.evaluate(() => window.caches.keys());
  await eventually(async () => (await caches()).every((name) => name.includes("app-next")));
  assert.equal((await caches()).length, 1);
});

/** Checks that the page runs again after the site has got a fault, which is named by its flag. */
async function reloadsDespite(t, fault) {
  const tab = await site.open(await site.visitor(t, TINY), SCENE);
  await isInstalled(tab);
  site[fault] = true;
  t.after(() => Object.assign(site, { [fault]: false }));
  await tab.reload();
  await running(tab);
  await until(tab, (now) => now.tick === 5);
}

test("the copy is used while the host is overloaded", ONE_BROWSER, (t) =>
  reloadsDespite(t, "isOverloaded"),
);

test("the copy is used if the network stalls in the middle of the page", (t) =>
  reloadsDespite(t, "isStalling"));

test("a host that redirects index.html to its folder works online and offline", async (t) => {
  site.hidesIndex = true;
  t.after(() => Object.assign(site, { hidesIndex: false, isDown: false }));
  const tab = await site.open(await site.visitor(t, TINY), SCENE);
  await isInstalled(tab);
  await tab.goto(`${site.address}index.html${SCENE}`);
  assert.equal(tab.url(), site.address + SCENE);
  site.isDown = true;
  await tab.reload();
  await running(tab);
  await until(tab, (now) => now.tick === 5);
});

test("the page is in English until the font has come at a second try", ONE_BROWSER, async (t) => {
  const { readFile } = site;
  t.after(() => Object.assign(site, { readFile }));
  site.readFile = (name) => readFile(name.replace(".otf", ".missing"));
  const tab = await site.open(await site.visitor(t, TINY), `${SCENE}&lang=ja`);
  await tab.locator("#world").press("Tab");
  const says = (text) => tab.locator("#announcer", { hasText: text }).waitFor();
  await says("Menu");
  site.readFile = readFile;
  await says("メニュー");
});

/** Opens a page whose program traps in its first few starts. */
async function openWithTraps(t, traps) {
  const { readFile } = site;
  t.after(() => Object.assign(site, { readFile }));
  const start = "wasm.__wbindgen_start();";
  const trap = `sessionStorage.starts = Number(sessionStorage.starts ?? 0) + 1;
    if (sessionStorage.starts <= ${traps}) throw new WebAssembly.RuntimeError("a trap");`;
  site.readFile = async (name) =>
    name.endsWith("/shoal.js")
      ? (await readFile(name)).toString().replace(start, trap + start)
      : readFile(name);
  const tab = await (await site.visitor(t, TINY)).newPage();
  await tab.goto(site.address + SCENE);
  return tab;
}

test("a start that traps is tried once more", ONE_BROWSER, async (t) => {
  const tab = await openWithTraps(t, 1);
  await running(tab);
  assert.equal(await tab.evaluate(() => sessionStorage.starts), "2");
});

test("a start that always traps ends with its cause, after two tries", ONE_BROWSER, async (t) => {
  const tab = await openWithTraps(t, Infinity);
  await tab.locator("#message", { hasText: "a trap" }).waitFor();
  assert.equal(await tab.evaluate(() => sessionStorage.starts), "2");
});

const isProgram = (name) => name.endsWith(".packed");

test("the program loads from a host that packs it once more", async (t) => {
  const { readFile, headersOf } = site;
  t.after(() => Object.assign(site, { readFile, headersOf }));
  site.readFile = async (name) =>
    isProgram(name) ? gzipSync(await readFile(name), { level: 1 }) : readFile(name);
  site.headersOf = (name) => (isProgram(name) ? { "Content-Encoding": "gzip" } : headersOf(name));
  const tab = await site.open(await site.visitor(t, TINY), SCENE);
  await until(tab, (now) => now.tick === 5);
});

const DAMAGE = {
  "is cut short": (bytes) => bytes.subarray(0, 500_000),
  "has a wrong byte": (bytes) => bytes.map((byte, at) => (at === 500_000 ? byte ^ 1 : byte)),
};
for (const [fault, damage] of Object.entries(DAMAGE)) {
  test(`a program that ${fault} gives a plain message`, async (t) => {
    const { readFile } = site;
    t.after(() => Object.assign(site, { readFile }));
    site.readFile = async (name) =>
      isProgram(name) ? damage(await readFile(name)) : readFile(name);
    const tab = await (await site.visitor(t, TINY)).newPage();
    await tab.goto(site.address);
    assert.match(await tab.getByRole("alert").textContent(), /could not be loaded/);
  });
}

test("without WebGL2 a plain message says so", async (t) => {
  const tab = await (await site.visitor(t)).newPage();
  await tab.addInitScript(() => {
    HTMLCanvasElement.prototype.getContext = () => null;
  });
  await tab.goto(site.address);
  assert.match(await tab.getByRole("alert").textContent(), /needs WebGL2/);
});

test(
  "a world past the browser's limit is refused, and the default one opens",
  ONE_BROWSER,
  async (t) => {
    const tab = await site.open(await site.visitor(t, TINY), "?scene=ocean&set=world.width=5000");
    assert.ok((await summary(tab)).cells.kelp > 0);
  },
);
