import { structuredPatch } from "diff";
import { decode } from "../../workspace/encoding";
import type { Write } from "../../workspace/write";
import { shownPath } from "../terminal";

/** A unified diff of a file's own bytes. UTF-16, which no patch tool reads, is shown as UTF-8. */
export function formatPatch({ path, before, after }: Required<Write>): Buffer {
  const { hunks } = structuredPatch("", "", byteString(before), byteString(after), undefined, undefined, {
    context: 3,
  });
  const lines = hunks.flatMap((hunk) => [
    `@@ -${hunk.oldStart},${hunk.oldLines} +${hunk.newStart},${hunk.newLines} @@`,
    ...hunk.lines,
  ]);
  const header = `--- ${quoted(`a/${shownPath(path)}`)}\n+++ ${quoted(`b/${shownPath(path)}`)}\n`;
  return Buffer.concat([Buffer.from(header), Buffer.from(`${lines.join("\n")}\n`, "latin1")]);
}

function byteString(bytes: Buffer): string {
  const decoded = decode(bytes);
  return (decoded?.encoding.startsWith("utf16") ? Buffer.from(decoded.text) : bytes).toString("latin1");
}

/** As git writes names: in C quotes if they need them, and with a tab to end one that holds a space. */
function quoted(name: string): string {
  const escaped = name.replace(
    /["\\]|[^ -\uffff]/g,
    (character) => `\\${character.charCodeAt(0).toString(8).padStart(3, "0")}`,
  );
  return escaped !== name ? `"${escaped}"` : name.includes(" ") ? `${name}\t` : name;
}
