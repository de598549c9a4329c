// Drives a real VS Code (code-server) through Chromium, on loopback only.
import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { promisify } from "node:util";
import { chromium } from "playwright-core";
import { packagePath } from "../../server/workspace/assets";
import { put } from "../support/folders";
import { onPath } from "../support/tools";
import { PATIENCE, Workbench } from "./workbench";

const run = promisify(execFile);
const prefix = process.env.FENCELINT_CODE_SERVER;
const entry = prefix && join(prefix, "share/code-server/out/node/entry.js");

export const codeServer = entry && existsSync(entry) ? entry : undefined;
export const browserPath = onPath("chromium");

const SERVER_FLAGS = [
  ...["--bind-addr", "127.0.0.1:0", "--auth", "none", "--disable-telemetry", "--disable-update-check"],
  ...["--disable-getting-started-override", "--disable-proxy", "--ignore-last-opened"],
];
const BROWSER_FLAGS = [
  ...["--disable-gpu", "--disable-quic", "--disable-background-networking"],
  ...["--disable-component-update", "--disable-sync"],
];
const SETTINGS = {
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "workbench.reduceMotion": "on",
  "workbench.editor.useModal": "off",
  "chat.disableAIFeatures": true,
  "security.workspace.trust.startupPrompt": "never",
  "extensions.ignoreRecommendations": true,
  "files.autoSave": "off",
  "git.enabled": false,
  "editor.cursorBlinking": "solid",
  "editor.minimap.enabled": false,
  "editor.stickyScroll.enabled": false,
  "editor.quickSuggestions": { other: "off", comments: "off", strings: "off" },
  "editor.suggestOnTriggerCharacters": false,
};

/** Packs the .vsix, installs it in a new profile and starts the editor. No folder is trusted at first. */
export async function startVsCode() {
  const home = mkdtempSync(join(tmpdir(), "fencelint-vscode-"));
  const data = join(home, "data");
  put(data, { "User/settings.json": SETTINGS });

  // code-server's own launcher takes Node from PATH, and extensions never start on a Node that is too old for it.
  const node = join(prefix, "bin/node");
  const args = [codeServer, "--user-data-dir", data, "--extensions-dir", join(home, "extensions")];
  const xdg = join(home, "xdg");
  const env = {
    ...process.env,
    EXTENSIONS_GALLERY: "{}",
    XDG_CONFIG_HOME: xdg,
    XDG_DATA_HOME: xdg,
    XDG_CACHE_HOME: xdg,
  };
  const vsix = join(home, "fencelint.vsix");
  const vsce = packagePath("node_modules/@vscode/vsce/vsce");
  await run(process.execPath, [vsce, "package", "--out", vsix], { cwd: packagePath() });
  await run(node, [...args, "--install-extension", vsix], { env });

  const server = spawn(node, [...args, ...SERVER_FLAGS], { env, detached: true, stdio: ["ignore", "pipe", "pipe"] });
  const exited = once(server, "exit");
  let browser;
  async function stop() {
    await browser?.close();
    if (server.exitCode === null) process.kill(-server.pid, "SIGKILL");
    await exited;
    rmSync(home, { recursive: true, force: true, maxRetries: 5 });
  }

  try {
    const url = await address(server);
    browser = await chromium.launch({ executablePath: browserPath, args: BROWSER_FLAGS });
    // Windows share one context, and so its cache of the workbench's scripts.
    const windows = await browser.newContext({ viewport: { width: 1440, height: 900 } });
    windows.setDefaultTimeout(PATIENCE.timeout);
    /** `query` is `{ folder }`, `{ workspace }` or whatever else code-server takes in its address. */
    async function open(query) {
      const page = await windows.newPage();
      await page.goto(`${url}?${new URLSearchParams(query)}`, { waitUntil: "commit" });
      await page.locator(".monaco-workbench .statusbar").waitFor();
      return new Workbench(page);
    }
    function folder(name, files) {
      put(join(home, name), files);
      return join(home, name);
    }
    return { folder, open, stop };
  } catch (error) {
    await stop();
    throw error;
  }
}

function address(server) {
  return new Promise((resolve, reject) => {
    let output = "";
    const read = (chunk) => {
      output += chunk;
      const url = /listening on (http:\/\/127\.0\.0\.1:\d+\/)/.exec(output)?.[1];
      if (url) resolve(url);
    };
    server.stdout.on("data", read);
    server.stderr.on("data", read);
    server.on("exit", () => reject(new Error(`code-server did not start:\n${output}`)));
  });
}
