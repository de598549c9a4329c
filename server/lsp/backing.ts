import { whyMissing } from "../workspace/disk";
import { readText } from "../workspace/read";

/** How an open document stands to its file. LSP does not say whether a document has unsaved edits. */
export class Backing {
  /** The document's text when it last equalled the file's. */
  private savedText?: string;
  private seenOnDisk = false;

  constructor(private readonly path: string) {}

  /** The file does not exist, and never did while the document was open. */
  get isNew(): boolean {
    return !this.seenOnDisk;
  }

  /** For each new text: an editor reports a reload from disk as it does a keystroke. */
  compare(text: string): void {
    const file = readText(this.path);
    if (!("text" in file)) return;
    this.seenOnDisk = true;
    if (file.text === text || undecoded(file.text) === undecoded(text)) this.savedText = text;
  }

  saved(text: string): void {
    this.seenOnDisk = true;
    this.savedText = text;
  }

  /** The file is gone, and `text` holds nothing that it did not. */
  isLeftOver(text: string): boolean {
    return whyMissing(this.path) !== undefined && text === this.savedText;
  }
}

/** Without what an editor may read differently: line ends, and the characters that depend on the encoding. */
function undecoded(text: string): string {
  return text.replace(/\r\n?/g, "\n").replace(/\P{ASCII}+/gu, "");
}
