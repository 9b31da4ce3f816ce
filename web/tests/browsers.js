// Starts Chromium or Firefox, as SHOAL_BROWSER says. Neither can look up any host's name.

import { execFileSync } from "node:child_process";
import { copyFileSync, mkdtempSync, readdirSync, renameSync, rmSync, statSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { chromium, firefox } from "playwright-core";

export const IS_FIREFOX = process.env.SHOAL_BROWSER === "firefox";

const installed = (name) => execFileSync("which", [name], { encoding: "utf8" }).trim();

export function launch() {
  return IS_FIREFOX ? launchFirefox() : launchChromium();
}

function launchChromium() {
  return chromium.launch({
    executablePath: process.env.CHROMIUM ?? installed("chromium"),
    args: [
      "--enable-unsafe-swiftshader",
      "--use-angle=swiftshader",
      "--disable-quic",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
}

/**
 * A stock Firefox, through WebDriver BiDi. Playwright 1.65 and later send it a command that
 * Firefox 153 does not know.
 */
async function launchFirefox() {
  const folder = mkdtempSync(join(tmpdir(), "shoal-firefox-"));
  const downloadsPath = mkdtempSync(join(folder, "downloads-"));
  const browser = await firefox.launch({
    channel: "moz-firefox",
    executablePath: process.env.FIREFOX ?? installed("firefox-esr"),
    // It has WebGL only on a display, which `web/test` provides.
    headless: false,
    downloadsPath,
    firefoxUserPrefs: {
      "webgl.force-enabled": true,
      "network.dns.disabled": true,
      "network.proxy.type": 0,
      "network.captive-portal-service.enabled": false,
      "network.connectivity-service.enabled": false,
      // The panel that lists downloads would take the keys from the page.
      "browser.download.alwaysOpenPanel": false,
    },
  });
  const watcher = setInterval(() => reportDownloads(browser, downloadsPath, folder), 200).unref();
  browser.on("disconnected", () => {
    clearInterval(watcher);
    rmSync(folder, { recursive: true, force: true });
  });
  return browser;
}

/** Playwright drops Firefox's news of a download from a blob, so this gives every tab that event. */
function reportDownloads(browser, downloadsPath, folder) {
  const names = readdirSync(downloadsPath);
  // Until a download is whole, its name is held by an empty file.
  if (names.some((name) => name.endsWith(".part"))) return;
  for (const name of names) {
    if (!statSync(join(downloadsPath, name), { throwIfNoEntry: false })?.size) continue;
    const path = join(mkdtempSync(join(folder, "done-")), name);
    renameSync(join(downloadsPath, name), path);
    const download = {
      suggestedFilename: () => name,
      path: async () => path,
      saveAs: async (target) => copyFileSync(path, target),
    };
    const tabs = browser.contexts().flatMap((visitor) => visitor.pages());
    for (const tab of tabs) tab.emit("download", download);
  }
}
