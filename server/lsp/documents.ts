/** The open documents, and the one place where URIs and paths are converted. */
import { randomUUID } from "node:crypto";
import { resolve, sep } from "node:path";
import type {
  DidChangeTextDocumentParams,
  Location,
  Position,
  Range,
  TextDocumentItem,
} from "vscode-languageserver/node";
import { TextDocument } from "vscode-languageserver-textdocument";
import { URI } from "vscode-uri";
import { whyMissing } from "../workspace/disk";
import type { Place } from "../workspace/report";
import { Backing } from "./backing";

/** The analysis tells languages apart by a file's name, which a new, unsaved document does not have. */
const EXTENSIONS: ReadonlyMap<string, string> = new Map([
  ["c", ".c"],
  ["cpp", ".cpp"],
  ["cuda", ".cu"],
  ["cuda-cpp", ".cu"],
  ["hip", ".hip"],
]);

/** One path for all spellings of a file's URI: escapes decoded, the drive letter in lower case. */
export function pathOf(uri: string): string | undefined {
  const parsed = URI.parse(uri);
  if (parsed.scheme.toLowerCase() !== "file") return undefined;
  return resolve(parsed.with({ scheme: "file", authority: parsed.authority.replace(/^localhost$/i, "") }).fsPath);
}

export function fileUri(path: string): string {
  return URI.file(path).toString();
}

export function rangeOf({ start, end }: Place): Range {
  return { start: { line: start.line, character: start.column }, end: { line: end.line, character: end.column } };
}

export interface OpenDocument {
  /** For a document that is no file, a made-up path in a folder of its own. */
  readonly path: string;
  readonly content: TextDocument;
  readonly backing: Backing;
}

/** A tab with no unsaved edits, whose file was deleted or moved, is no part of the program. */
export function isLeftOver({ content, backing }: OpenDocument): boolean {
  return backing.isLeftOver(content.getText());
}

export class Documents {
  private readonly byUri = new Map<string, OpenDocument>();
  private readonly byPath = new Map<string, OpenDocument>();

  /** `heldAt` resolves links. Two documents may then share a path, and the one that was edited last stands for it. */
  constructor(private readonly heldAt: (path: string) => string) {}

  /** Undefined for a document that is neither a file nor in a language that the analysis reads. */
  open({ uri, languageId, version, text }: TextDocumentItem): OpenDocument | undefined {
    const file = pathOf(uri);
    const extension = EXTENSIONS.get(languageId);
    const path = file ? this.heldAt(file) : extension && resolve(sep, randomUUID(), `untitled${extension}`);
    if (!path) return undefined;
    const document = { path, content: TextDocument.create(uri, languageId, version, text), backing: new Backing(path) };
    document.backing.compare(text);
    this.byUri.set(uri, document);
    this.byPath.set(path, document);
    return document;
  }

  change({ textDocument, contentChanges }: DidChangeTextDocumentParams): OpenDocument | undefined {
    const document = this.get(textDocument.uri);
    if (!document) return undefined;
    TextDocument.update(document.content, contentChanges, textDocument.version);
    document.backing.compare(document.content.getText());
    this.byPath.set(document.path, document);
    return document;
  }

  saved(uri: string): void {
    const document = this.get(uri);
    document?.backing.saved(document.content.getText());
  }

  /** Saving an edit to a missing file would bring it back. Only a new document may have none, for its own findings. */
  mayEdit(path: string, findingPath: string): boolean {
    return whyMissing(path) === undefined || (path === findingPath && this.at(path)?.backing.isNew === true);
  }

  /** Returns the document that stands for the same path afterwards, if there is one. */
  close(uri: string): OpenDocument | undefined {
    const document = this.get(uri);
    if (!document) return undefined;
    this.byUri.delete(document.content.uri);
    const other = [...this.byUri.values()].find(({ path }) => path === document.path);
    if (other) this.byPath.set(other.path, other);
    else this.byPath.delete(document.path);
    return other;
  }

  private get(uri: string): OpenDocument | undefined {
    return this.byUri.get(uri) ?? this.at(pathOf(uri) ?? "");
  }

  private at(path: string): OpenDocument | undefined {
    return this.byPath.get(path);
  }

  all(): Iterable<OpenDocument> {
    return this.byPath.values();
  }

  path(uri: string): string | undefined {
    const open = this.byUri.get(uri);
    if (open) return open.path;
    const file = pathOf(uri);
    return file && this.heldAt(file);
  }

  /** A character past the end of its line stands for that end. `closedText` counts if the file is not open. */
  clamp(path: string, position: Position, closedText = ""): Position {
    const content = this.at(path)?.content ?? TextDocument.create("", "", 0, closedText);
    return position.line < content.lineCount ? content.positionAt(content.offsetAt(position)) : position;
  }

  /** An open file keeps the client's own spelling, because not every client normalises what it is sent. */
  uri(path: string): string {
    return this.at(path)?.content.uri ?? fileUri(path);
  }

  version(path: string): number | undefined {
    return this.at(path)?.content.version;
  }

  location(place: Place): Location {
    return { uri: this.uri(place.path), range: rangeOf(place) };
  }
}
