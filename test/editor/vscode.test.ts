import { rmSync } from "node:fs";
import { join } from "node:path";
import { afterAll, afterEach, beforeAll, describe, expect, test } from "vitest";
import { put } from "../support/folders";
import { needs, onPath } from "../support/tools";
import { FIR, JOURNAL, OWN_WORKSPACE, PACK } from "./samples";
import { browserPath, codeServer, startVsCode } from "./vscode";
import { eventually } from "./workbench";

const HOST_FIXTURE = "duplicated-static/lock-per-variant-host";
const available = [needs("code-server", codeServer), needs("chromium", browserPath)].every(Boolean);
const shows = (locator, text) => locator.filter({ hasText: text }).waitFor();

describe.runIf(available)("in VS Code", { timeout: 300_000 }, () => {
  let vscode, root, ui;

  beforeAll(async () => {
    vscode = await startVsCode();
    root = vscode.folder("c++ [é]", { "pack.cpp": PACK, "fir.hip": FIR, "blob.cu": Buffer.alloc(64) });
    ui = await vscode.open({ folder: root });
    await ui.command("Problems: Focus on Problems View");
  });
  afterEach(async ({ task }) => {
    await vscode.closeAllBut(ui);
    await ui.screenshot(task.name);
    await ui.reset();
  });
  afterAll(() => vscode?.stop());

  const findings = (count) => shows(ui.status, `fencelint: ${count} finding`);
  async function atFinding(file, line, column) {
    await ui.openFile(file);
    await ui.squiggles.first().waitFor({ state: "attached" });
    await ui.goTo(line, column);
  }

  test("the status item and the Problems view cover files that are not open", async () => {
    await shows(ui.status, "fencelint: 2 findings, 1 skipped");
    await eventually(async () => expect(await ui.problems()).toMatch(/`taps`.*by fencelint[^]*`busy`.*by fencelint/));
    await ui.status.click();
    await ui.pick("Show Skipped Files");
    await shows(ui.page.locator(".quick-input-widget .monaco-list-row"), /blob\.cu.*binary/);
  });

  test("a squiggle and its Problems entry go when a repair is typed", async () => {
    await atFinding("pack.cpp", 4, 28);
    await eventually(async () => expect(await ui.problems()).toMatch(/`busy`.* at line 4/));
    await ui.page.keyboard.type(OWN_WORKSPACE[1].slice(OWN_WORKSPACE[0].length));
    await findings(1);
    await eventually(async () => expect(await ui.squiggles.count()).toBe(0));
    await eventually(async () => expect(await ui.problems()).not.toContain("`busy`"));
  });

  test("a quick fix repairs the code", async () => {
    await atFinding("pack.cpp", 4, 24);
    await ui.quickFix(/^(?!Suppress|Run the fixtures)/);
    await findings(1);
    expect(await ui.text()).toContain("inline std::mutex&");
  });

  test("a finding can be suppressed", async () => {
    await atFinding("pack.cpp", 4, 24);
    await ui.quickFix("Suppress duplicated-static");
    await findings(1);
    expect(await ui.text()).toContain("// fencelint-ignore duplicated-static:");
  });

  test("the hover in a .hip file explains the finding, and its link opens the rule's page", async () => {
    await atFinding("fir.hip", 10, 8);
    await shows(ui.page.locator(".statusbar-item"), "CUDA C++");
    const hover = await ui.hover("What to do");
    await ui.screenshot("hover");
    await hover.locator("a", { hasText: "copy-then-launch" }).first().click();
    const page = await ui.webview("copy-then-launch");
    expect(await page.locator("h1").innerText()).toContain("copy-then-launch");
  });

  test("files that appear and vanish on disk are followed", async () => {
    await findings(2);
    put(join(root, "journal"), JOURNAL);
    await findings(3);
    rmSync(join(root, "journal"), { recursive: true });
    await findings(2);
  });

  test("fencelint.json takes comments, has a schema, and applies when it changes", async () => {
    put(root, { "fencelint.json": `// Team settings.\n{ "exlude": [] }\n` });
    await shows(ui.status, "configuration error");
    await ui.openFile("fencelint.json");
    await shows(ui.page.locator(".statusbar-item"), "JSON with Comments");
    await eventually(async () => expect(await ui.problems()).toContain("Property exlude is not allowed"));
    expect(await ui.problems()).toContain('Did you mean "exclude"');
    put(root, { "fencelint.json": { exclude: ["*.hip"] } });
    await findings(1);
    rmSync(join(root, "fencelint.json"));
    await findings(2);
  });

  test("the workspace can be checked again, and the server restarted, as the log shows", async () => {
    await ui.command("fencelint: Check Workspace");
    await ui.notification("2 findings in 2 files checked, 1 skipped").waitFor();
    await ui.command("fencelint: Restart Server");
    await ui.command("fencelint: Show Log");
    const skips = ui.page.locator(".output-view .view-line", { hasText: /\[warning\].Skipped/ });
    await skips.nth(1).waitFor();
    await findings(2);
    await ui.command("Problems: Focus on Problems View");
  });

  test("the walkthrough opens a fixture with its finding underlined", async () => {
    await ui.command("fencelint: Open Walkthrough");
    await shows(ui.page.locator(".gettingStartedSlideDetails h2"), "Get started with fencelint");
    await ui.page.locator(".getting-started-step .monaco-button", { hasText: "Try a Fixture" }).click();
    await ui.choose("Try a fixture", HOST_FIXTURE);
    await findings(3);
    await ui.goTo(22, 1);
    await ui.squiggles.first().waitFor({ state: "attached" });
  });

  test("a fixture opens beside its generated fix", async () => {
    await ui.command("fencelint: Open Fixture Beside Its Fix...");
    await ui.choose("Open a fixture", HOST_FIXTURE);
    await shows(ui.page.locator(".monaco-diff-editor .editor.modified .view-lines").first(), /inline.std::mutex&/);
  });

  test.runIf(needs("g++", onPath("g++")))(
    "a fixture runs from the palette, and is plotted in the editor's theme",
    async () => {
      await ui.command("fencelint: Run Fixture...");
      await ui.choose("Run a fixture", HOST_FIXTURE);
      const view = () => ui.webview("1 of 1 fixture confirmed");
      const bars = async (selector) => (await view()).locator(selector).count();
      // Each update replaces the view's document, so any one reading may meet a frame that is on its way out.
      await eventually(async () => {
        expect(await bars(".hazard .wrong")).toBeGreaterThan(10);
        expect(await bars(".fixed .wrong")).toBe(0);
        expect(await bars(".fixed .right")).toBe(await bars(".hazard rect"));
      });

      const colour = async () =>
        (await view())
          .locator(".wrong")
          .first()
          .evaluate((bar) => getComputedStyle(bar).fill);
      const colours = [];
      for (const [theme, kind, inView] of [
        ["Dark Modern", "vs-dark", "dark"],
        ["Light Modern", "vs", "light"],
      ]) {
        await ui.useTheme(theme, kind);
        await eventually(async () => expect(await bars(`body.vscode-${inView}`)).toBe(1));
        colours.push(await eventually(colour));
        await ui.screenshot(`results ${inView}`);
      }
      expect(colours[0]).not.toBe(colours[1]);
    },
  );

  test("a run of all fixtures can be cancelled", async () => {
    await ui.command("fencelint: Run All Fixtures");
    await ui.notification("Running fixtures").getByRole("button", { name: "Cancel" }).click();
    await ui.webview(/cancelled/);
  });

  test("a finding's action runs its rule's fixtures with the compilers that trusted settings name", async () => {
    const settings = { "fencelint.fixtures.nvcc": "<b>no-nvcc</b>", "fencelint.fixtures.cxx": "no-cxx" };
    const other = await vscode.open({
      folder: vscode.folder("tools", { "pack.cpp": PACK, ".vscode/settings.json": settings }),
    });
    await other.openFile("pack.cpp");
    await other.goTo(4, 24);
    await other.quickFix("Run the fixtures of duplicated-static");
    await other.webview("<b>no-nvcc</b>");
    await other.webview("no-cxx");
  });

  test("the folders of a multi-root workspace share no symbols", async () => {
    const folder = vscode.folder("multi", {
      "a/journal.h": JOURNAL["journal.h"],
      "a/reader.cpp": JOURNAL["reader.cpp"],
      "b/writer.cpp": JOURNAL["writer.cpp"],
      "b/fir.cu": FIR,
      "both.code-workspace": { folders: [{ path: "a" }, { path: "b" }] },
    });
    const other = await vscode.open({ workspace: join(folder, "both.code-workspace") });
    await other.page.locator('.statusbar-item[aria-label*="1 finding in 4 files checked"]').waitFor();
  });

  test("a lone file is checked in a window with no folder", async () => {
    const file = join(vscode.folder("lone", { "fir.cu": FIR }), "fir.cu");
    const other = await vscode.open({});
    await other.quickOpen(file, "fir.cu");
    await other.squiggles.first().waitFor({ state: "attached" });
  });
});

describe.runIf(available)("in Restricted Mode", { timeout: 300_000 }, () => {
  let vscode;
  beforeAll(async () => void (vscode = await startVsCode({ restricted: true })));
  afterAll(() => vscode?.stop());

  test("analysis works, and fixtures do not run", async () => {
    const ui = await vscode.open({ folder: vscode.folder("untrusted", { "fir.cu": FIR }) });
    await shows(ui.page.locator(".statusbar-item"), "Restricted Mode");
    await ui.openFile("fir.cu");
    await ui.squiggles.first().waitFor({ state: "attached" });
    await ui.command("fencelint: Run All Fixtures");
    await ui.notification("needs a trusted workspace").waitFor();
    await ui.screenshot("restricted");
    expect(await ui.page.locator(".tab", { hasText: "Fixture Results" }).count()).toBe(0);
  });
});
