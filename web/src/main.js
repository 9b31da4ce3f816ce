// Loads the program, starts it, and gives scripts `window.shoal`.

import * as cover from "./cover.js";
import * as files from "./files.js";
import * as host from "./host.js";
import * as input from "./input.js";
import { downloadProgram } from "./loader.js";
import start, * as program from "./shoal.js";

const world = cover.element("world");

function download() {
  const size = Number(cover.element("loader").dataset.size);
  // Some hosts treat the usual ending, `.xz`, in ways of their own.
  return downloadProgram(new URL("shoal.wasm.packed", import.meta.url), size, cover.showProgress);
}

function onFirstFrame() {
  cover.hide();
  const shoal = {
    summary: () => JSON.parse(program.summary()),
    link: async () => `${host.page()}#${program.fragment()}`,
  };
  Object.assign(window, { shoal });
  // The call is deferred, because news may arrive while the program is in the middle of a frame.
  host.events.addEventListener("news", () => queueMicrotask(program.wake));
  window.addEventListener("pagehide", program.keep);
  // The browser's "leave this page?" prompt also gives it time to store what `keep` has written.
  window.addEventListener("beforeunload", (event) => {
    const isAtRisk = program.hasUnwrittenWork() || files.hasUnstored();
    program.keep();
    if (isAtRisk) event.preventDefault();
  });
  document.addEventListener("visibilitychange", () => {
    if (document.hidden) program.keep();
  });
  // The service worker lets the page load offline. It is missing on an insecure origin, and may be
  // forbidden. The page then needs the network.
  navigator.serviceWorker?.register("offline.js").catch(console.warn);
}

/** @param {string} cause */
function onStop(cause) {
  const hasWorld = "shoal" in window;
  const rescue = () => files.download("rescued.shoal", program.saved());
  cover.showError("stopped", cause, hasWorld ? rescue : undefined);
  if (hasWorld) program.keep();
}

async function run() {
  const graphics = document.createElement("canvas").getContext("webgl2");
  if (!graphics) return cover.showError("noGraphics", "");
  graphics.getExtension("WEBGL_lose_context")?.loseContext();

  // This property reports the wrong size when a browser emulates a phone. Without it, winit
  // measures the canvas as it does in Safari.
  Reflect.deleteProperty(ResizeObserverEntry.prototype, "devicePixelContentBoxSize");

  const code = await download();
  host.events.addEventListener("begin", onFirstFrame);
  // Only the first cause is shown, since later ones follow from it.
  host.events.addEventListener(
    "stop",
    (event) => setTimeout(onStop, 0, /** @type {CustomEvent<string>} */ (event).detail),
    { once: true },
  );
  world.addEventListener("webglcontextlost", () => host.stop("the graphics context was lost"));
  // Running out of memory ends the program without a panic.
  window.addEventListener("error", ({ error }) => {
    if (error instanceof WebAssembly.RuntimeError) host.stop(error.message);
  });
  window.addEventListener("hashchange", () => host.tell({ kind: "moved" }));
  // winit sets the window's title as the canvas's `alt`, so that is copied to the tab's title.
  const showTitle = () => {
    document.title = world.getAttribute("alt") ?? "Shoal";
  };
  new MutationObserver(showTitle).observe(world, { attributeFilter: ["alt"] });
  input.listen(world);
  host.followWishes();
  const report = (/** @type {string | undefined} */ cause) =>
    host.tell(cause ? { kind: "notStored", cause } : { kind: "stored" });
  const startProgram = () => start({ module_or_path: code });
  const embed = new URLSearchParams(location.search).get("embed") ?? "0";
  await (["0", "false"].includes(embed) ? files.openThen(startProgram, report) : startProgram());
}

/** @param {unknown} error */
function onFailedStart(error) {
  // WebKit now and then faults while it starts the program, at a different place each time. Nothing
  // can be lost yet, so the page tries once more.
  const [visit] = /** @type {PerformanceNavigationTiming[]} */ (
    performance.getEntriesByType("navigation")
  );
  if (error instanceof WebAssembly.RuntimeError && visit?.type === "navigate") location.reload();
  else cover.showError("notLoaded", String(error));
}

run().catch(onFailedStart);
