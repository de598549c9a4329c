import { execFile } from "node:child_process";
import { chmodSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { promisify } from "node:util";
import { describe, expect, test } from "vitest";
import { packagePath } from "../../server/workspace/assets";
import { COMMAND } from "../support/command";
import { folderWith } from "../support/folders";
import { needs, onPath } from "../support/tools";
import { JOURNAL, PACK } from "./samples";

const nvim = onPath("nvim");

const SESSION = `
local function wait(condition) assert(vim.wait(90000, condition, 20), "timed out") end
local seen = {}

vim.cmd.edit("project/pack.hip")
wait(function() return #vim.diagnostic.get(0) == 1 and #vim.diagnostic.get() == 2 end)
local found = vim.diagnostic.get(0)[1]
seen.finding = { code = found.code, line = found.lnum + 1 }

vim.api.nvim_win_set_cursor(0, { found.lnum + 1, found.col })
local position = vim.lsp.util.make_position_params(0, "utf-16")
seen.hover = vim.lsp.buf_request_sync(0, "textDocument/hover", position, 90000)[1].result.contents.value

vim.lsp.buf.code_action({ apply = true, filter = function(action) return action.isPreferred end })
wait(function() return vim.bo.modified and #vim.diagnostic.get(0) == 0 end)
seen.text = table.concat(vim.api.nvim_buf_get_lines(0, 0, -1, false), "\\n") .. "\\n"

os.remove("project/writer.cpp")
wait(function() return #vim.diagnostic.get() == 0 end)
io.stdout:write(vim.json.encode(seen))
`;

describe.runIf(needs("nvim", nvim))("Neovim", () => {
  test("with the documented set-up shows findings, hovers, applies a fix and follows the disk", async () => {
    const [, snippet] = /```lua\n([^]*?)```/.exec(readFileSync(packagePath("docs/editors.md"), "utf8"));
    const project = { ...JOURNAL, "pack.hip": PACK, "fencelint.json": "{}" };
    const cwd = folderWith({
      ...Object.fromEntries(Object.entries(project).map(([name, text]) => [`project/${name}`, text])),
      "init.lua": snippet,
      "session.lua": SESSION,
      "bin/fencelint": `#!/bin/sh\nexec "${process.execPath}" "${COMMAND}" "$@"\n`,
    });
    chmodSync(join(cwd, "bin/fencelint"), 0o755);
    const homes = Object.fromEntries(["CONFIG", "DATA", "STATE", "CACHE"].map((kind) => [`XDG_${kind}_HOME`, cwd]));
    const env = { ...process.env, ...homes, PATH: join(cwd, "bin") + delimiter + process.env.PATH };

    const { stdout } = await promisify(execFile)(nvim, ["-u", "init.lua", "-l", "session.lua"], { cwd, env });
    const seen = JSON.parse(stdout);
    expect(seen.finding).toEqual({ code: "duplicated-static", line: 4 });
    expect(seen.hover).toContain("What to do");
    expect(seen.text).not.toBe(PACK);
  });
});
