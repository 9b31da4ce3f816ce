// The page in WebKit, under its real rules for gestures.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import {
  copyLink,
  desktopSummary,
  drag,
  granted,
  MENU,
  press,
  running,
  SANDBOX,
  Site,
  until,
} from "../site.js";
import { WebKitTab } from "./driver.js";

const site = await Site.serve();
after(() => site.stop());

/** Opens the page in a fresh browser, which is closed when the test ends. */
async function visit(test, ending) {
  const tab = await WebKitTab.start();
  test.after(() => tab.close());
  await tab.goto(site.address + ending);
  await running(tab);
  return tab;
}

test("sand, fish, currents and bodies give the desktop's checksum", async (t) => {
  const tab = await visit(t, "?scene=harbour&ticks=30&embed=1&set=view.plain=true");
  const { checksum } = await until(tab, (now) => now.tick === 30);
  assert.equal(checksum, desktopSummary("harbour", "--ticks", 30).checksum);
});

test("a drawing's link reaches the clipboard, and Open shows the picker", async (t) => {
  const tab = await visit(t, SANDBOX);
  await drag(tab, [450, 200], [650, 200]);
  const drawn = await until(tab, (now) => now.cells.sand > 20);
  const link = await copyLink(tab, MENU.copyMoment);
  assert.equal(desktopSummary(link, "--ticks", 0).checksum, drawn.checksum);

  // Under WebDriver a picker that has opened is cancelled at once.
  await tab.evaluate(() => {
    document.querySelector("#picker").oncancel = () => {
      window.hasShownPicker = true;
    };
  });
  await press(tab, "Control+o");
  await granted(tab, () => tab.evaluate(() => window.hasShownPicker));
});
