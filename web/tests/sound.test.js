// Sound, video, and what the page does for a keyboard and a screen reader.

import assert from "node:assert/strict";
import { readFile } from "node:fs/promises";
import { after, test } from "node:test";
import { eventually, frames, ONE_BROWSER, press, Site, summary, until } from "./site.js";

const SMALL = { viewport: { width: 480, height: 400 } };
const site = await Site.start();
after(() => site.stop());

/** Runs in the page. It notes the loudest sample that is played, and the volume that was set last. */
function eavesdrop() {
  window.heard = { peak: 0, volume: 0 };
  const { start } = AudioBufferSourceNode.prototype;
  AudioBufferSourceNode.prototype.start = function (...args) {
    window.heard.peak = this.buffer.getChannelData(0).reduce((a, b) => Math.max(a, b), heard.peak);
    return start.apply(this, args);
  };
  const { setTargetAtTime } = AudioParam.prototype;
  AudioParam.prototype.setTargetAtTime = function (...args) {
    window.heard.volume = args[0];
    return setTargetAtTime.apply(this, args);
  };
}

async function openHourglass(t, options = "") {
  const visitor = await site.visitor(t, SMALL);
  await visitor.addInitScript(eavesdrop);
  const tab = await site.open(visitor, `?scene=hourglass${options}`);
  await tab.locator("#world").focus();
  return [tab, () => tab.evaluate(() => window.heard)];
}

test("sound starts at the first touch, and can be muted", ONE_BROWSER, async (t) => {
  const [tab, heard] = await openHourglass(t);
  await until(tab, (now) => now.tick > 30);
  assert.equal((await heard()).peak, 0);
  await press(tab, "Shift");
  await eventually(async () => (await heard()).peak > 0.01);
  assert.equal((await heard()).volume, 0.5);
  await press(tab, "Shift+M");
  assert.equal((await heard()).volume, 0);
});

test("an embedded page starts muted", ONE_BROWSER, async (t) => {
  const [tab, heard] = await openHourglass(t, "&embed=1");
  await press(tab, "Shift");
  await frames(tab, 20);
  assert.equal((await heard()).volume, 0);
  await press(tab, "Shift+M");
  await eventually(async () => (await heard()).volume > 0);
});

test("the last seconds become a video with a picture and sound", ONE_BROWSER, async (t) => {
  const [tab] = await openHourglass(t, "&ticks=90");
  const before = await until(tab, (now) => now.tick === 90);
  const download = tab.waitForEvent("download");
  await press(tab, "Shift+F9");
  const bytes = await readFile(await (await download).path());
  const video = await tab.evaluate(async (base64) => {
    const file = await (await fetch(`data:video/webm;base64,${base64}`)).blob();
    const sound = await new AudioContext().decodeAudioData(await file.arrayBuffer());
    const player = Object.assign(document.createElement("video"), { muted: true });
    player.src = URL.createObjectURL(file);
    await player.play();
    await new Promise((ended) => player.addEventListener("ended", ended));
    const pen = new OffscreenCanvas(16, 16).getContext("2d");
    pen.drawImage(player, 0, 0, 16, 16);
    const peak = sound.getChannelData(0).reduce((a, b) => Math.max(a, b));
    return { peak, shades: new Set(pen.getImageData(0, 0, 16, 16).data).size };
  }, bytes.toString("base64"));
  assert.ok(video.peak > 0.01 && video.shades > 20, JSON.stringify(video));
  assert.equal((await summary(tab)).checksum, before.checksum);
});

test("Tab goes through the controls and says their names", ONE_BROWSER, async (t) => {
  const [tab] = await openHourglass(t, "&ticks=0");
  await press(tab, "Tab");
  assert.equal(await tab.locator("#announcer").textContent(), "Menu, button");
  assert.equal(await tab.evaluate(() => document.activeElement.id), "world");
});
