// The page gives the desktop's results, and the two open each other's links.

import assert from "node:assert/strict";
import { after, test } from "node:test";
import { IS_FIREFOX } from "./browsers.js";
import {
  copyLink,
  desktop,
  desktopSummary,
  MENU,
  ONE_BROWSER,
  SANDBOX,
  Site,
  summary,
  TINY,
  until,
} from "./site.js";

const site = await Site.start();
after(() => site.stop());

test("every built-in scene gives the desktop's summary", async (t) => {
  const tab = await site.open(await site.visitor(t, TINY), `${SANDBOX}&embed=1`);
  const scenes = desktop("scenes")
    .trim()
    .split("\n")
    .map((line) => line.split(" ")[0]);
  assert.ok(scenes.length > 20);
  const results = ({ ms_per_tick, threads, simd, ...rest }) => rest;
  let inPage = await summary(tab);
  // These few have every kind of rule between them.
  for (const scene of IS_FIREFOX ? ["harbour", "volcano", "mill"] : scenes) {
    const ticks = scene === "million" ? 3 : 60;
    // The page reads its address again on this event, which saves starting it for each scene.
    await tab.evaluate((query) => {
      history.replaceState(null, "", query);
      window.dispatchEvent(new HashChangeEvent("hashchange"));
    }, `?scene=${scene}&ticks=${ticks}&embed=1&set=view.plain=true`);
    const before = inPage.checksum;
    inPage = await until(tab, (now) => now.tick === ticks && now.checksum !== before);
    assert.deepEqual(results(inPage), results(desktopSummary(scene, "--ticks", ticks)), scene);
    assert.equal(inPage.simd, "simd128");
  }
});

test("a link to a moment opens paused, in a page and on the desktop", ONE_BROWSER, async (t) => {
  const visitor = await site.visitor(t, TINY);
  const sender = await site.open(visitor, "?scene=harbour&seed=7&set=flock.noise=9&ticks=40");
  const { checksum } = await until(sender, (now) => now.tick === 40);
  const flags = ["--seed", 7, "--set", "flock.noise=9", "--ticks", 40];
  assert.equal(checksum, desktopSummary("harbour", ...flags).checksum);
  const link = await sender.evaluate(() => window.shoal.link());
  await sender.close();
  const receiver = await site.open(visitor, link);
  assert.equal((await summary(receiver)).checksum, checksum);

  const small = await site.open(visitor, "?scene=mill&ticks=30");
  const mill = await until(small, (now) => now.tick === 30);
  const smallLink = await small.evaluate(() => window.shoal.link());
  assert.equal(desktopSummary(smallLink, "--ticks", 0).checksum, mill.checksum);
  await small.close();
  // Only the fragment differs, so the page is not loaded again.
  await receiver.goto(smallLink);
  await until(receiver, (now) => now.checksum === mill.checksum);
});

test("the menu copies a short link to these settings", async (t) => {
  const tab = await site.open(await site.visitor(t), "?scene=classic-boids&seed=5&ticks=20");
  const link = await copyLink(tab, MENU.copyStart);
  assert.ok(link === (await tab.evaluate(() => location.href)) && link.length < 200, link);
  const wanted = desktopSummary("classic-boids", "--seed", 5, "--ticks", 20);
  assert.equal(desktopSummary(link, "--ticks", 20).checksum, wanted.checksum);
});
