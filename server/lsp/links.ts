import { basename } from "node:path";
import type { Place } from "../workspace/report";
import type { ExtensionCommands } from "./protocol";

/** A link that runs one of the extension's commands. It needs no escaping in Markdown or in an HTML attribute. */
export function commandLink<C extends keyof ExtensionCommands>(command: C, argument: ExtensionCommands[C]): string {
  // VS Code decodes the query once or twice, depending on where the link is, so no "%" or bracket may be in it.
  const json = JSON.stringify([argument]).replace(/[%()'*~!]/g, (mark) => `\\u00${mark.charCodeAt(0).toString(16)}`);
  return `command:${command}?${encodeURIComponent(json)}`;
}

/** Such as "fir.cu:10". */
export function lineName({ path, start }: Place): string {
  return `${basename(path)}:${start.line + 1}`;
}
