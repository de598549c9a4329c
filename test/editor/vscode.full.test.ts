// One editor and one window serve every test, in this order: starting them is most of the cost.
import { execFileSync } from "node:child_process";
import { chmodSync, existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { put } from "../support/folders";
import { needs, onPath } from "../support/tools";
import { FIR, OWN_WORKSPACE, PACK } from "./samples";
import { browserPath, codeServer, startVsCode } from "./vscode";
import { eventually } from "./workbench";

const HOST_FIXTURE = "duplicated-static/lock-per-variant-host";
const THEMES = [
  ["Light Modern", "vs", "light"],
  ["Dark High Contrast", "hc-black", "high-contrast"],
  ["Dark Modern", "vs-dark", "dark"],
];
const available = [needs("code-server", codeServer), needs("chromium", browserPath)].every(Boolean);
const shows = (locator, text) => locator.filter({ hasText: text }).first().waitFor();

describe.runIf(available)("in VS Code", { timeout: 300_000 }, () => {
  let vscode, root, ui;
  const git = (...args) =>
    execFileSync(
      "git",
      ["-c", "user.name=test", "-c", "user.email=test@localhost", "-c", "commit.gpgsign=false", ...args],
      {
        cwd: root,
        stdio: "pipe",
      },
    );

  beforeAll(async () => {
    vscode = await startVsCode();
    root = vscode.folder("c++ [é] 100%", { "pack.cpp": PACK, "fir.hip": FIR, "blob.cu": Buffer.alloc(64) });
    git("init", "--initial-branch=moved");
    git("add", ".");
    git("commit", "--message=Start");
    git("branch", "main");
    git("mv", "fir.hip", "moved.hip");
    git("commit", "--message=Move");
    git("switch", "main");
    ui = await vscode.open({ folder: root });
  });
  afterEach(async ({ task }) => {
    await ui.screenshot(task.name);
    await ui.reset();
  });
  afterAll(() => vscode?.stop());

  const findings = (count) => shows(ui.status, `fencelint: ${count} finding`);
  const problems = (assertion) => eventually(async () => assertion(await ui.problems()));
  const configure = (tools) => {
    const settings = Object.entries(tools).map(([name, value]) => [`fencelint.fixtures.${name}`, value]);
    put(root, { ".vscode/settings.json": Object.fromEntries(settings) });
  };
  async function atFinding(file, line, column) {
    await ui.openFile(file);
    await ui.squiggles.first().waitFor({ state: "attached" });
    await ui.goTo(line, column);
  }

  test("the walkthrough opens after the install, fits the window, and opens a fixture to try", async () => {
    await shows(ui.page.locator(".gettingStartedSlideDetails h2"), "Get started with fencelint");
    const media = await ui.webview("A hazard, underlined");
    const squiggle = await media.locator("#squiggle").boundingBox();
    expect(squiggle.width).toBeGreaterThan(200);
    expect(squiggle.x + squiggle.width).toBeLessThan(1440);
    await ui.screenshot("walkthrough");
    await ui.page.locator(".getting-started-step .monaco-button", { hasText: "Try a Fixture" }).click();
    await ui.choose("Try a fixture", HOST_FIXTURE);
    await findings(3);
    expect(await ui.tab("").count()).toBe(2);
  });

  test("in Restricted Mode analysis works, and no program runs", async () => {
    await shows(ui.page.locator(".statusbar-item"), "Restricted Mode");
    await atFinding("fir.hip", 10, 8);
    await ui.quickFix("Confirm in my program");
    await ui.notification("needs a trusted workspace").waitFor();
    await ui.command("Notifications: Clear All Notifications");
    await ui.command("fencelint: Run All Fixtures");
    await ui.notification("needs a trusted workspace").waitFor();
    expect(await ui.tab("Results").count()).toBe(0);
    await ui.trust();
  });

  test("the status item and the Problems view cover files that are not open", async () => {
    await ui.command("fencelint: Check Workspace");
    await ui.notification("2 findings in 2 files checked, 1 skipped").waitFor();
    await problems((text) => expect(text).toMatch(/`taps`.*by fencelint[^]*`busy`.*by fencelint/));
    await ui.status.click();
    await ui.pick("Show Skipped Files");
    await shows(ui.page.locator(".quick-input-widget .monaco-list-row"), /blob\.cu.*binary/);
  });

  test("a finding goes when a repair is typed, or a quick fix is chosen", async () => {
    await atFinding("pack.cpp", 4, 28);
    await ui.page.keyboard.type(OWN_WORKSPACE[1].slice(OWN_WORKSPACE[0].length));
    await findings(1);
    await eventually(async () => expect(await ui.squiggles.count()).toBe(0));
    await ui.command("File: Revert File");
    await findings(2);
    await ui.goTo(4, 24);
    await ui.quickFix(/^(?!Suppress|Run the|Show a)/);
    await findings(1);
    expect(await ui.text()).toMatch(/inline/);
  });

  test("a stale quick fix is refused in plain words", async () => {
    await atFinding("pack.cpp", 4, 24);
    await ui.quickFix("Suppress duplicated-static", async () => {
      put(root, { "fencelint.json": { rules: { "duplicated-static": "off" } } });
      await findings(1);
    });
    await ui.notification("The code has changed since this fix was offered").waitFor();
    expect(await ui.page.locator(".notification-list-item").count()).toBe(1);
    rmSync(join(root, "fencelint.json"));
    await findings(2);
  });

  test("rules' pages share one tab, which has the rule's name", async () => {
    await atFinding("fir.hip", 10, 8);
    await shows(ui.page.locator(".statusbar-item"), "CUDA C++");
    const hover = await ui.hover("What to do");
    await ui.screenshot("hover");
    await hover.locator("a", { hasText: "copy-then-launch" }).first().click();
    await ui.tab("copy-then-launch").waitFor();
    await ui.command("fencelint: Explain Rule...");
    await ui.choose("Explain a rule", "atomic-scope");
    await eventually(async () =>
      expect(await (await ui.webview("atomic-scope")).locator("h1").innerText()).toBe("atomic-scope"),
    );
    expect(await ui.tab("").allInnerTexts()).toEqual([expect.stringContaining("fir.hip"), "atomic-scope"]);
  });

  test("hovering a launch says what inspect says of it", async () => {
    await atFinding("fir.hip", 11, 6);
    await shows(await ui.hover("fencelint: flagged"), "launch of fir on stream");
  });

  test("the picture of a race opens from the hover and a code action, takes each theme, and links to the code", async () => {
    await atFinding("fir.hip", 10, 8);
    await (await ui.hover("What to do")).locator("a", { hasText: "Show a picture" }).click();
    const inPicture = async (selector) => (await ui.webview("Missing: step")).locator(selector);
    await inPicture(".step");
    // A hover that the keyboard opened stays until a click elsewhere.
    await ui.page
      .locator('.monaco-editor[data-uri$="fir.hip"] .view-line')
      .first()
      .click({ position: { x: 5, y: 5 } });
    await (await inPicture(".step a")).filter({ hasText: "fir.hip:11" }).first().click();
    await shows(ui.page.locator(".statusbar-item"), "Ln 11, Col");
    await ui.goTo(10, 8);
    await ui.quickFix("Show a picture");
    await shows(ui.page.locator(".editor-group-container.active .tab"), "Race in fir.hip");

    const papers = new Set();
    for (const [theme, kind, inView] of THEMES) {
      await ui.useTheme(theme, kind);
      await (await inPicture(`body.vscode-${inView}`)).waitFor();
      papers.add(await (await inPicture(".step")).first().evaluate((step) => getComputedStyle(step).backgroundColor));
      await ui.screenshot(`picture ${inView}`);
    }
    expect(papers.size).toBe(THEMES.length);
    expect(await ui.tab("").count()).toBe(2);
  });

  test("a tab whose file is not on the new branch leaves the program, also for a new server", async () => {
    await atFinding("fir.hip", 10, 8);
    await ui.command("Problems: Focus on Problems View");
    git("switch", "moved");
    const movedOnly = (text) => expect(text.match(/\w+\.hip(?= of folder)/g)).toEqual(["moved.hip"]);
    await problems(movedOnly);
    await findings(2);
    await ui.command("fencelint: Restart Server");
    await ui.command("fencelint: Check Workspace");
    await ui.notification("2 findings in 2 files checked").waitFor();
    await problems(movedOnly);
    expect(await ui.tab("fir.hip").count()).toBe(1);
    await ui.command("File: Save All Files");
    expect(existsSync(join(root, "fir.hip"))).toBe(false);

    git("switch", "main");
    await ui.squiggles.first().waitFor({ state: "attached" });
    await findings(2);
  });

  test("a typo in fencelint.json is listed once, whether or not the file is open", async () => {
    const once = (text) => expect(text.match(/^.*exlude.*$/gm)).toHaveLength(1);
    put(root, { "fencelint.json": `// Team settings.\n{ "exlude": [] }\n` });
    await shows(ui.status, "configuration error");
    await problems(once);
    // By its whole path, since the editor's search may not know a new file for a long time.
    await ui.openFile("fencelint.json", join(root, "fencelint.json"));
    await shows(ui.page.locator(".statusbar-item"), "JSON with Comments");
    await problems((text) => expect(text).toContain("Property exlude is not allowed"));
    await problems(once);
    put(root, { "fencelint.json": `// Team settings.\n{ "exclude": ["*.hip"] }\n` });
    await findings(1);
  });

  test("a baseline is written from the palette, and named in fencelint.json", async () => {
    await ui.command("fencelint: Write Baseline");
    await ui.notification("wrote 1 finding").waitFor();
    await findings(0);
    expect(readFileSync(join(root, "fencelint.json"), "utf8")).toMatch(/^\/\/ Team[^]*"baseline": "fencelint-baseline/);
    git("clean", "--force");
    await findings(2);
  });

  test("an edit to git's list of excluded files is followed", async () => {
    put(root, { "extra.cu": FIR.replace(/taps|fir|filter/g, "$&2") });
    await findings(3);
    put(root, { ".git/info/exclude": "extra.cu\n" });
    await findings(2);
  });

  test.runIf(needs("g++", onPath("g++")))("a fixture opens beside its fix, runs, and is plotted", async () => {
    await ui.command("fencelint: Open Fixture Beside Its Fix...");
    await ui.choose("Open a fixture", HOST_FIXTURE);
    await shows(ui.page.locator(".monaco-diff-editor .editor.modified .view-lines"), /inline/);
    await ui.command("fencelint: Run Fixture...");
    await ui.choose("Run a fixture", HOST_FIXTURE);
    const bars = async (selector) => (await ui.webview("1 of 1 fixture confirmed")).locator(selector).count();
    // Each update replaces the view's document, so any one reading may meet a frame that is on its way out.
    await eventually(async () => {
      expect(await bars(".hazard .wrong")).toBeGreaterThan(10);
      expect(await bars(".fixed .wrong")).toBe(0);
      expect(await bars(".fixed .right")).toBe(await bars(".hazard rect"));
    });
  });

  test("a run says that it was cancelled, or stopped by a restart, and shows no error", async () => {
    put(root, { hang: "#!/bin/sh\nexec sleep 600\n" });
    chmodSync(join(root, "hang"), 0o755);
    configure({ nvcc: join(root, "hang"), cxx: join(root, "hang") });
    await atFinding("pack.cpp", 4, 24);
    await ui.quickFix("Run the fixtures of duplicated-static");
    await ui.notification("Running fixtures").getByRole("button", { name: "Cancel" }).click();
    await ui.webview("The run was cancelled");
    await ui.command("fencelint: Run All Fixtures");
    await ui.webview("building");
    await ui.command("fencelint: Restart Server");
    await ui.webview("The run was stopped");
    await findings(2);
    expect(await ui.page.locator(".notification-list-item .codicon-error").count()).toBe(0);
  });

  test("a finding is confirmed with a command, which is remembered outside the project", async () => {
    configure({ nvcc: "<b>no-nvcc</b>" });
    await atFinding("fir.hip", 10, 8);
    const files = git("status", "--porcelain").toString();
    await ui.quickFix("Confirm in my program");
    await ui.answer("Shake a command", "./hang --all");
    await ui.pick("Its exit status");
    await ui.webview("No verdict");
    await ui.webview("<b>no-nvcc</b>");
    await ui.command("fencelint: Shake a Command...");
    await ui.page.locator(".quick-input-title", { hasText: "Shake a command" }).waitFor();
    expect(await ui.page.locator(".quick-input-widget input").inputValue()).toBe("./hang --all");
    expect(git("status", "--porcelain").toString()).toBe(files);
  });

  test("the extension has a page of its own", async () => {
    await ui.command("Extensions: Show Installed Extensions");
    await ui.page.locator(".extensions-list .monaco-list-row", { hasText: "fencelint" }).first().click();
    await ui.webview("In a project with many findings");
  });

  test("a lone file is checked in a later window, which opens no walkthrough", async () => {
    const file = join(vscode.folder("lone", { "fir.cu": FIR }), "fir.cu");
    await ui.page.close();
    ui = await vscode.open({ ew: true });
    await ui.quickOpen(file, "fir.cu");
    await ui.squiggles.first().waitFor({ state: "attached" });
    expect(await ui.tab("").count()).toBe(1);
    rmSync(file);
    await findings(0);
  });
});
