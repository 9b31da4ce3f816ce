// Drives WebKitGTK, which has Safari's engine, through WebDriver. Playwright knows only its own build of WebKit.

import { spawn } from "node:child_process";
import { once } from "node:events";
import { createServer } from "node:net";
import { eventually, PATIENCE_MS } from "../site.js";

/** WebDriver's codes for keys that type nothing. */
const KEYS = { Control: "\uE009", Escape: "\uE00C" };

/** Has as much of Playwright's `Page` as the helpers of `site.js` use. */
export class WebKitTab {
  mouse = {
    move: (x, y) => this.act("pointer", { type: "pointerMove", x, y }),
    down: () => this.act("pointer", { type: "pointerDown", button: 0 }),
    up: () => this.act("pointer", { type: "pointerUp", button: 0 }),
  };
  keyboard = {
    down: (key) => this.act("key", { type: "keyDown", value: KEYS[key] ?? key }),
    up: (key) => this.act("key", { type: "keyUp", value: KEYS[key] ?? key }),
  };

  /** It needs a display, which `web/test` provides. */
  static async start() {
    const tab = new WebKitTab();
    const port = await freePort();
    // In a group of its own, so that the browser ends with it.
    tab.driver = spawn("WebKitWebDriver", [`--port=${port}`], { detached: true, stdio: "ignore" });
    await once(tab.driver, "spawn");
    tab.address = `http://127.0.0.1:${port}`;
    try {
      await eventually(() => fetch(`${tab.address}/status`).catch(() => false));
      const timeouts = { script: PATIENCE_MS };
      const { sessionId } = await tab.send("session", {
        capabilities: { alwaysMatch: { timeouts } },
      });
      tab.address += `/session/${sessionId}`;
      await tab.send("window/rect", { width: 1120, height: 640 });
    } catch (error) {
      tab.close();
      throw error;
    }
    return tab;
  }

  async send(command, parameters) {
    const request = { method: "POST", body: JSON.stringify(parameters) };
    const response = await fetch(`${this.address}/${command}`, request);
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${command}: ${value.error}: ${value.message}`);
    return value;
  }

  act(type, action) {
    return this.send("actions", { actions: [{ type, id: type, actions: [action] }] });
  }

  goto(url) {
    return this.send("url", { url });
  }

  evaluate(code, ...args) {
    return this.send("execute/sync", { script: `return (${code})(...arguments)`, args });
  }

  waitForFunction(code) {
    let shown;
    const holds = async () => {
      shown = await this.evaluate(() => document.body?.textContent);
      return this.evaluate(`() => Boolean((${code})())`);
    };
    // A page that is reloading gives no answer.
    const ask = () => holds().catch(() => false);
    return eventually(ask, () => `never ${code}, and the page shows: ${shown}`);
  }

  close() {
    process.kill(-this.driver.pid);
  }
}

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address();
  await once(server.close(), "close");
  return port;
}
