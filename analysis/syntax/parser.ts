/** tree-sitter-cpp, behind an interface that gives plain data. No other file sees a tree. */
import { Language, Parser, type Tree, type TreeCursor } from "web-tree-sitter";
import { LimitError, MAX_TREE_DEPTH, TOO_LONG_A_CHAIN } from "../limits";

/** A named node of the tree of a masked expression. */
export interface Shape {
  readonly type: string;
  /** Positions among the expression's symbols; `end` is exclusive. */
  readonly start: number;
  readonly end: number;
  readonly children: readonly Shape[];
  readonly height: number;
}

export interface CppParser {
  /** The tree of the expression that these symbols spell; undefined if they spell none. */
  expression(symbols: readonly string[]): Shape | undefined;
}

/** Masked expressions repeat so much that nearly all are answered from a cache of this many characters. */
const CACHE_SIZE = 1 << 19;
const PREFIX = "return ";

let shared: Promise<CppParser> | undefined;

/** Every caller in a process gets the same parser. */
export function loadParser(grammar: {
  readonly runtime: Uint8Array;
  readonly language: Uint8Array;
}): Promise<CppParser> {
  shared ??= (async (): Promise<CppParser> => {
    await Parser.init({ wasmBinary: grammar.runtime });
    return new TreeSitter(await Language.load(grammar.language));
  })().catch((error: unknown) => {
    shared = undefined;
    throw error;
  });
  return shared;
}

class TreeSitter implements CppParser {
  private parser: Parser | undefined;
  private readonly cache = new Map<string, Shape | undefined>();
  private cached = 0;
  /** By node type: its name if it is a named node, and "" otherwise. */
  private readonly types: string[] = [];

  constructor(private readonly language: Language) {}

  expression(symbols: readonly string[]): Shape | undefined {
    const text = symbols.join(" ");
    const known = this.cache.get(text);
    if (known || this.cache.has(text)) return known;
    const shape = this.parse(text);
    if ((this.cached += text.length) > CACHE_SIZE) {
      this.cache.clear();
      this.cached = 0;
    } else this.cache.set(text, shape);
    return shape;
  }

  private parse(text: string): Shape | undefined {
    let tree: Tree | null = null;
    let cursor: TreeCursor | undefined;
    try {
      this.parser ??= new Parser().setLanguage(this.language);
      // Recovering from errors is slow, and the caller does it better.
      tree = this.parser.parse(`${PREFIX}${text};`, null, { progressCallback: (state) => state.hasError });
      if (!tree) this.parser.reset();
      if (!tree || tree.rootNode.hasError) return undefined;
      cursor = tree.walk();
      cursor.gotoFirstChild();
      // The statement starts one symbol before the expression.
      return this.read(cursor, { next: -1 }, "return", 0).children[0];
    } catch (error) {
      if (error instanceof LimitError) throw error;
      // After a trap the parser's state cannot be trusted, not even to free it.
      this.parser = cursor = undefined;
      tree = null;
      throw new LimitError(`the parser failed: ${error instanceof Error ? error.message : String(error)}`);
    } finally {
      cursor?.delete();
      tree?.delete();
    }
  }

  /** Each leaf is one symbol, so counting leaves gives positions without asking WebAssembly for them. */
  private read(cursor: TreeCursor, place: { next: number }, type: string, depth: number): Shape {
    if (depth > MAX_TREE_DEPTH) throw new LimitError(TOO_LONG_A_CHAIN);
    const start = place.next;
    const children: Shape[] = [];
    let height = 0;
    if (type.endsWith("identifier") || !cursor.gotoFirstChild()) place.next++;
    else {
      do {
        const id = cursor.nodeTypeId;
        const childType = (this.types[id] ??= this.language.nodeTypeIsNamed(id) ? cursor.nodeType : "");
        if (childType === "") place.next++;
        else {
          const child = this.read(cursor, place, childType, depth + 1);
          height = Math.max(height, child.height + 1);
          children.push(child);
        }
      } while (cursor.gotoNextSibling());
      cursor.gotoParent();
    }
    return { type, start, end: place.next, children, height };
  }
}
