// No way of leaving the page loses the work.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  click,
  desktopSummary,
  drag,
  eventually,
  frames,
  MENU,
  ONE_BROWSER,
  press,
  running,
  SANDBOX,
  Site,
  until,
} from "./site.js";

const site = await Site.start();
after(() => site.stop());

async function draw(tab, height) {
  const before = (await until(tab, () => true)).cells.sand ?? 0;
  await drag(tab, [450, height], [650, height]);
  return (await until(tab, (now) => now.cells.sand > before + 20)).checksum;
}

async function restore(tab) {
  await click(tab, MENU.file, MENU.restore);
  return (await until(tab, (now) => now.cells.sand > 20 && !now.fish)).checksum;
}

/** Whether the page would have the browser ask before it closes. */
function asksBeforeClosing(tab) {
  return tab.evaluate(() => !window.dispatchEvent(new Event("beforeunload", { cancelable: true })));
}

const stored = (tab) => eventually(async () => !(await asksBeforeClosing(tab)));

async function reload(tab) {
  await tab.reload();
  await running(tab);
}

test("a drawing outlasts Start again, a reload, a closed tab and a damaged link", async (t) => {
  const visitor = await site.visitor(t);
  const first = await site.open(visitor, SANDBOX);
  const drawn = await draw(first, 200);
  await press(first, "r");
  await until(first, (now) => !now.cells.sand);
  await reload(first);
  assert.equal(await restore(first), drawn);
  await first.close();

  const second = await site.open(visitor, "#1.damagedz");
  await until(second, (now) => now.tick > 5);
  await second.close();
  assert.equal(await restore(await site.open(visitor, SANDBOX)), drawn);
});

test(
  "a tab restores its own world, and not that of one that was closed later",
  ONE_BROWSER,
  async (t) => {
    const visitor = await site.visitor(t);
    const first = await site.open(visitor, SANDBOX);
    const own = await draw(first, 200);
    await stored(first);
    const second = await site.open(visitor, SANDBOX);
    await draw(second, 300);
    await stored(second);
    await second.close();
    await first.bringToFront();
    await reload(first);
    assert.equal(await restore(first), own);
  },
);

test("the page asks to keep its storage, and opens a dropped connection again", async (t) => {
  const visitor = await site.visitor(t);
  await visitor.addInitScript(() => {
    StorageManager.prototype.persist = async () => {
      window.hasAskedToPersist = true;
    };
    const { transaction } = IDBDatabase.prototype;
    IDBDatabase.prototype.transaction = function (...details) {
      window.connection = this;
      return transaction.apply(this, details);
    };
  });
  const tab = await site.open(visitor, SANDBOX);
  await tab.evaluate(() => window.connection.close());
  const drawn = await draw(tab, 200);
  await stored(tab);
  assert.ok(await tab.evaluate(() => window.hasAskedToPersist));
  await reload(tab);
  assert.equal(await restore(tab), drawn);
});

test(
  "Save gives each new world a name of its own, and Save as asks for one",
  ONE_BROWSER,
  async (t) => {
    const tab = await site.open(await site.visitor(t), SANDBOX);
    const downloadedBy = async (steps) => {
      const download = tab.waitForEvent("download");
      await steps();
      return (await download).suggestedFilename();
    };
    await draw(tab, 200);
    await press(tab, "r");
    await draw(tab, 300);
    await eventually(async () => (await tab.title()).includes("classic-sand 2"));
    assert.equal(await downloadedBy(() => press(tab, "Control+s")), "classic-sand 2.shoal");
    const saveAs = async () => {
      await press(tab, "Control+Shift+s");
      await frames(tab, 6);
      await press(tab, "b");
      await press(tab, "Enter");
    };
    assert.equal(await downloadedBy(saveAs), "classic-sand 2b.shoal");
  },
);

test("a lost graphics context leaves the world to download and to restore", async (t) => {
  const tab = await site.open(await site.visitor(t), SANDBOX);
  const drawn = await draw(tab, 200);
  await tab.evaluate(() => {
    const graphics = document.querySelector("canvas").getContext("webgl2");
    graphics.getExtension("WEBGL_lose_context").loseContext();
  });
  const download = tab.waitForEvent("download");
  await tab.getByText("Download the world").click();
  assert.equal(desktopSummary(await (await download).path(), "--ticks", 0).checksum, drawn);
  await Promise.all([tab.waitForEvent("load"), tab.locator("#reload").click()]);
  await running(tab);
  assert.equal(await restore(tab), drawn);
});

for (const [failure, spoil] of Object.entries({
  denied: () => {
    const { open } = IDBFactory.prototype;
    IDBFactory.prototype.open = function (...details) {
      if (!sessionStorage.isMended) throw new DOMException("denied", "SecurityError");
      return open.apply(this, details);
    };
  },
  full: () => {
    const { put } = IDBObjectStore.prototype;
    IDBObjectStore.prototype.put = function (...details) {
      if (!sessionStorage.isMended) throw new DOMException("full", "QuotaExceededError");
      return put.apply(this, details);
    };
  },
})) {
  test(
    `with storage ${failure}, the page asks before closing until it has caught up`,
    ONE_BROWSER,
    async (t) => {
      const visitor = await site.visitor(t);
      await visitor.addInitScript(spoil);
      const tab = await site.open(visitor, SANDBOX);
      assert.ok(!(await asksBeforeClosing(tab)));
      const drawn = await draw(tab, 200);
      // The first question also writes the world, so the second finds it refused.
      await asksBeforeClosing(tab);
      await frames(tab, 6);
      assert.ok(await asksBeforeClosing(tab));

      // A full storage has opened My worlds.
      await press(tab, "Escape");
      const download = tab.waitForEvent("download");
      await press(tab, "Control+s");
      assert.equal(desktopSummary(await (await download).path(), "--ticks", 0).checksum, drawn);

      await tab.evaluate(() => sessionStorage.setItem("isMended", "yes"));
      await stored(tab);
      await reload(tab);
      assert.equal(await restore(tab), drawn);
    },
  );
}
