/** Checks of requests' parameters, which the library hands over as they came. */
import { type CodeActionParams, ErrorCodes, type HoverParams, ResponseError } from "vscode-languageserver/node";

export function validHover(params: HoverParams): HoverParams {
  if (hasUri(params) && isPosition(field(params, "position"))) return params;
  throw new ResponseError(ErrorCodes.InvalidParams, "a hover needs a textDocument and a position");
}

export function validCodeAction(params: CodeActionParams): CodeActionParams {
  const ends = ["start", "end"].map((end) => field(field(params, "range"), end));
  if (hasUri(params) && ends.every(isPosition) && field(params, "context")) return params;
  throw new ResponseError(ErrorCodes.InvalidParams, "a code action needs a textDocument, a range and a context");
}

function hasUri(params: unknown): boolean {
  return typeof field(field(params, "textDocument"), "uri") === "string";
}

/** Not `Position.is`: some editors send a huge number for "the end of the line". */
function isPosition(value: unknown): boolean {
  return typeof field(value, "line") === "number" && typeof field(value, "character") === "number";
}

function field(value: unknown, name: string): unknown {
  return (Object(value) as Record<string, unknown>)[name];
}
