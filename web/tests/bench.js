// Times ticks in Chromium, in turns with the desktop program on one thread. With `--simd off` that has
// only the four lanes that the page has, and none for its flocks.

import { desktopSummary, Site, summary } from "./site.js";

const ROUNDS = 3;
const TICKS = { aquarium: 600, "dam-break": 600, ocean: 200 };

const median = (times) => times.sort((a, b) => a - b)[Math.floor(times.length / 2)];

const site = await Site.start();
console.log(
  "scene: ms a tick in the page, on the desktop, there with --simd off, and the first ratio",
);
for (const [scene, ticks] of Object.entries(TICKS)) {
  const times = { page: [], desktop: [], narrow: [] };
  for (let round = 0; round < ROUNDS; round++) {
    // Drawing in software would take the processor from the ticks, so the window is small and plain.
    const visitor = await site.visitor(undefined, { viewport: { width: 200, height: 260 } });
    const tab = await site.open(visitor, `?scene=${scene}&ticks=${ticks}&set=view.plain=true`);
    while ((await summary(tab)).tick < ticks) await tab.waitForTimeout(3000);
    times.page.push((await summary(tab)).ms_per_tick);
    await visitor.close();
    const run = [scene, "--ticks", ticks, "--threads", 1];
    times.desktop.push(desktopSummary(...run).ms_per_tick);
    times.narrow.push(desktopSummary(...run, "--simd", "off").ms_per_tick);
  }
  const [page, desktop, narrow] = Object.values(times).map(median);
  const figures = [page, desktop, narrow, page / desktop];
  console.log(`${scene}: ${figures.map((it) => it.toFixed(2)).join("  ")}`);
}
await site.stop();
