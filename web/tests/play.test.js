// Mouse, keys, fingers and files in the real page.

import assert from "node:assert/strict";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  CHROMIUM_ONLY,
  click,
  desktopSummary,
  drag,
  frames,
  MENU,
  openFile,
  press,
  running,
  SANDBOX,
  Site,
  summary,
  until,
} from "./site.js";

const site = await Site.start();
const folder = mkdtempSync(join(tmpdir(), "shoal-"));
after(() => site.stop());
after(() => rmSync(folder, { recursive: true }));

async function downloaded(tab, chord) {
  const download = tab.waitForEvent("download");
  await press(tab, chord);
  const path = join(folder, (await download).suggestedFilename());
  await (await download).saveAs(path);
  return path;
}

test("a drawing is undone, redone and downloaded as a save and a picture", async (t) => {
  const tab = await site.open(await site.visitor(t), SANDBOX);
  const blank = await summary(tab);
  await drag(tab, [450, 200], [650, 200]);
  const drawn = await until(tab, (now) => now.cells.sand > 20);
  await press(tab, "Control+z");
  await until(tab, (now) => now.checksum === blank.checksum);
  await press(tab, "Control+y");
  const save = await downloaded(tab, "Control+s");
  assert.equal(desktopSummary(save, "--ticks", 0).checksum, drawn.checksum);
  const picture = readFileSync(await downloaded(tab, "F12"));
  assert.equal(picture.toString("latin1", 1, 4), "PNG");
});

test("a desktop's save opens by the picker and by a drop", async (t) => {
  const tab = await site.open(await site.visitor(t), SANDBOX);
  const save = join(folder, "水槽.shoal");
  const picked = desktopSummary("mill", "--ticks", 10, "--save", save);
  await openFile(tab, save);
  await until(tab, (now) => now.checksum === picked.checksum);
  assert.equal(await tab.title(), "水槽.shoal - Shoal");

  const dropped = desktopSummary("school", "--ticks", 10, "--save", save);
  await tab.evaluate(
    (bytes) => {
      const dataTransfer = new DataTransfer();
      dataTransfer.items.add(new File([new Uint8Array(bytes)], "other.shoal"));
      window.dispatchEvent(new DragEvent("drop", { dataTransfer }));
    },
    [...readFileSync(save)],
  );
  await until(tab, (now) => now.checksum === dropped.checksum);
});

test(
  "on a phone one finger draws, two do not, and the page stays still",
  CHROMIUM_ONLY,
  async (t) => {
    const phone = {
      viewport: { width: 390, height: 844 },
      hasTouch: true,
      isMobile: true,
      deviceScaleFactor: 2,
    };
    const visitor = await site.visitor(t, phone);
    const tab = await site.open(visitor, SANDBOX);
    assert.equal(await tab.locator("canvas").getAttribute("width"), "780");
    const session = await visitor.newCDPSession(tab);
    const swipe = async (...steps) => {
      for (const [index, fingers] of [...steps, []].entries()) {
        const type = index === 0 ? "touchStart" : fingers.length ? "touchMove" : "touchEnd";
        const touchPoints = fingers.map(([x, y], id) => ({ x, y, id }));
        await session.send("Input.dispatchTouchEvent", { type, touchPoints });
        await frames(tab);
      }
    };
    await swipe(
      [
        [150, 400],
        [240, 400],
      ],
      [
        [100, 380],
        [290, 420],
      ],
    );
    assert.equal((await summary(tab)).cells.sand, undefined);
    await swipe([[150, 450]], [[190, 400]], [[240, 300]]);
    await until(tab, (now) => now.cells.sand > 10);
    assert.deepEqual(await tab.evaluate(() => [scrollX, scrollY, visualViewport.scale]), [0, 0, 1]);
  },
);

test(
  "keys and an input method name a stamp, and then keys work on the world again",
  CHROMIUM_ONLY,
  async (t) => {
    const visitor = await site.visitor(t);
    const tab = await site.open(visitor, SANDBOX);
    await drag(tab, [450, 200], [650, 200]);
    await press(tab, "Control+a");
    await click(tab, MENU.edit, MENU.keepStamp);
    for (const key of ["a", "n", "Backspace"]) await press(tab, key);
    const session = await visitor.newCDPSession(tab);
    await session.send("Input.imeSetComposition", {
      text: "すな",
      selectionStart: 2,
      selectionEnd: 2,
    });
    await frames(tab);
    await session.send("Input.insertText", { text: "砂山" });
    await frames(tab);
    await press(tab, "Enter");
    await press(tab, "n");
    await until(tab, (now) => now.tick === 1);

    await tab.reload();
    await running(tab);
    const names = await tab.evaluate(async () => {
      const loader = document.querySelector("#loader");
      return (await import(new URL("files.js", loader.src))).names();
    });
    assert.ok(names.includes("kept/stamps/a砂山.shoal"), `${names}`);
  },
);

test("an embedded tank leaves the focus to the page round it, and opens no database", async (t) => {
  const tab = await (await site.visitor(t)).newPage();
  const body = `<input autofocus><iframe src="./${SANDBOX}&embed=1"></iframe>`;
  await tab.route("**/slide.html", (route) => route.fulfill({ contentType: "text/html", body }));
  await tab.goto(`${site.address}slide.html`);
  const tank = await (await tab.waitForSelector("iframe")).contentFrame();
  await running(tank);
  assert.equal(await tab.evaluate(() => document.activeElement.tagName), "INPUT");
  assert.deepEqual(await tank.evaluate(() => indexedDB.databases()), []);
});
