// What a user does in a VS Code window. Every step waits for a condition, never for a time.
import { join } from "node:path";
import { vi } from "vitest";

export const PATIENCE = { timeout: 90_000, interval: 100 };
/** How long one try of a key press may take to show its effect, before the key is pressed again. */
const TRY = { timeout: 15_000 };

export const eventually = (assertion) => vi.waitFor(assertion, PATIENCE);

export class Workbench {
  constructor(readonly page) {}

  get status() {
    return this.page.locator('.statusbar-item[id="fencelint.fencelint.status"]');
  }

  get editor() {
    return this.page.locator(".editor-group-container.active .editor-instance .monaco-editor").first();
  }

  get squiggles() {
    return this.editor.locator(".squiggly-warning, .squiggly-error");
  }

  tab(text) {
    return this.page.locator(".tabs-container .tab", { hasText: text });
  }

  notification(text) {
    return this.page.locator(".notification-list-item", { hasText: text }).first();
  }

  /** Chooses from a list with a title, once it is open. */
  async choose(title, text) {
    await this.page.locator(".quick-input-title", { hasText: title }).waitFor();
    await this.page.locator(".quick-input-widget input").fill(text);
    await this.pick(text);
  }

  /** Chooses from the list that is open. */
  async pick(text) {
    await this.page.locator(".quick-input-widget .monaco-list-row", { hasText: text }).first().click();
  }

  async type(query) {
    await this.page.locator(".command-center-center").click();
    await this.page.locator(".quick-input-widget input").fill(query);
  }

  /** An extension's commands and a new file appear in the list a little late, so it is asked for again. */
  async quickOpen(query, label) {
    const row = this.page.locator(".quick-input-widget .monaco-list-row .label-name").getByText(label, { exact: true });
    await this.type(query);
    await eventually(async () => {
      await row
        .first()
        .waitFor(TRY)
        .catch(async (error) => {
          await this.page.keyboard.press("Escape");
          await this.type(query);
          throw error;
        });
    });
    await row.first().click();
  }

  command(title) {
    return this.quickOpen(`>${title}`, title);
  }

  async openFile(name, query = name) {
    await this.quickOpen(query, name);
    await this.page
      .locator(`.editor-group-container.active .monaco-editor[data-uri$="/${name}"] .view-line`)
      .first()
      .waitFor();
  }

  async text() {
    return (await this.editor.locator(".view-lines").innerText()).replaceAll("\u00a0", " ");
  }

  /** The aria-labels of the Problems view, which hold severity, message and position. */
  problems() {
    const rows = this.page.locator(".markers-panel .monaco-list-row");
    return rows.evaluateAll((all) => all.map((row) => row.getAttribute("aria-label")).join("\n"));
  }

  /** Moves the cursor to a line and a column, which start at 1. */
  async goTo(line, column) {
    await this.type(`:${line}:${column}`);
    await this.pick(`line ${line}`);
    await this.page.locator(".statusbar-item", { hasText: `Ln ${line}, Col ${column}` }).waitFor();
  }

  /** `meanwhile` runs while the menu is open. */
  async quickFix(title, meanwhile) {
    const row = this.page.locator(".action-widget .monaco-list-row.action", { hasText: title }).first();
    await eventually(async () => {
      await this.page.keyboard.press("Escape");
      await this.page.keyboard.press("Control+.");
      await row.waitFor(TRY);
    });
    await meanwhile?.();
    // The menu ignores the mouse until it has moved.
    await row.hover({ force: true });
    await row.click();
  }

  /** Types into an input box with a title, once it is open. */
  async answer(title, text) {
    await this.page.locator(".quick-input-title", { hasText: title }).waitFor();
    const input = this.page.locator(".quick-input-widget input");
    await input.fill(text);
    await input.press("Enter");
  }

  async trust() {
    await this.command("Workspaces: Manage Workspace Trust");
    await this.page
      .locator(".workspace-trust-editor .monaco-button", { hasText: /^Trust/ })
      .first()
      .click();
    await this.page.locator(".statusbar-item", { hasText: "Restricted Mode" }).waitFor({ state: "detached" });
    // That editor is modal whatever the settings say, and a press beside it closes it.
    const backdrop = this.page.locator(".monaco-modal-editor-block");
    await backdrop.dispatchEvent("mousedown");
    await backdrop.waitFor({ state: "detached" });
  }

  async hover(text) {
    const hover = this.page.locator(".monaco-hover:visible", { hasText: text });
    await eventually(async () => {
      await this.command("Show or Focus Hover");
      await hover.waitFor(TRY);
    });
    return hover;
  }

  /** The document of the webview that holds `text`. */
  webview(text) {
    return eventually(async () => {
      for (const frame of this.page.frames().filter((frame) => frame.parentFrame()?.parentFrame())) {
        if (await frame.getByText(text).count()) return frame;
      }
      throw new Error(`no webview holds ${text}`);
    });
  }

  async useTheme(name, kind) {
    await this.command("Preferences: Color Theme");
    await this.page.locator('.quick-input-widget input[placeholder^="Select Color Theme"]').fill(name);
    await this.pick(name);
    await this.page.locator(`.monaco-workbench.${kind}`).waitFor();
  }

  /** Closes every editor and drops its unsaved text. */
  async reset() {
    await this.page.keyboard.press("Escape");
    if (await this.notification("").count()) await this.command("Notifications: Clear All Notifications");
    const tabs = this.page.locator(".tabs-container .tab");
    for (let open = await tabs.count(); open > 0; open = await tabs.count()) {
      // The palette is slow, so it is kept for tabs that would ask about their edits.
      if (await tabs.and(this.page.locator(".dirty")).count()) await this.command("View: Revert and Close Editor");
      // A middle click, sent to the tab itself, since a hover may lie over it.
      else await tabs.last().dispatchEvent("auxclick", { button: 1 });
      await tabs.nth(open - 1).waitFor({ state: "detached" });
    }
  }

  /** Saves a picture if FENCELINT_SCREENSHOTS names a folder. */
  async screenshot(name) {
    const folder = process.env.FENCELINT_SCREENSHOTS;
    if (folder) await this.page.screenshot({ path: join(folder, `${name.replace(/\W+/g, "-")}.png`) });
  }
}
