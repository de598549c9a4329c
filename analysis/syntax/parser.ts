/** tree-sitter-cpp, behind an interface that gives plain data. No other file sees its objects. */
import { Language, Parser, type Tree, type TreeCursor } from "web-tree-sitter";
import { LimitError } from "../limits";

/** A named node of a syntax tree. */
export interface Node {
  readonly type: string;
  /** Positions among the symbols that were parsed; `end` is exclusive. */
  readonly start: number;
  readonly end: number;
  readonly children: readonly Node[];
}

/** Each symbol is one token of the grammar. */
export interface CppParser {
  /** The statements that the symbols spell; undefined if there is an error in them. */
  parse(symbols: readonly string[]): Node | undefined;
  /** The same, with "ERROR" nodes around what does not fit. This is slow. */
  recover(symbols: readonly string[]): Node;
}

/** Short masked texts repeat so much that most are answered from a cache of this many characters. */
const CACHE_SIZE = 1 << 17;
const LONGEST_CACHED = 200;
const LEAF = /identifier$|^(?:this|number_literal|primitive_type)$/;
const NO_CHILDREN: readonly Node[] = [];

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
  private readonly cache = new Map<string, Node | undefined>();
  private cached = 0;
  /** By node type. The name is "" for punctuation and keywords. */
  private readonly types: { readonly name: string; readonly leaf: boolean }[] = [];

  constructor(private readonly language: Language) {}

  parse(symbols: readonly string[]): Node | undefined {
    const text = symbols.join(" ");
    if (text.length > LONGEST_CACHED) return this.tree(text, false);
    if (this.cache.has(text)) return this.cache.get(text);
    if ((this.cached += text.length) > CACHE_SIZE) {
      this.cache.clear();
      this.cached = 0;
    }
    const node = this.tree(text, false);
    this.cache.set(text, node);
    return node;
  }

  recover(symbols: readonly string[]): Node {
    return this.tree(symbols.join(" "), true) ?? { type: "ERROR", start: 0, end: 0, children: NO_CHILDREN };
  }

  private tree(text: string, recovers: boolean): Node | undefined {
    let tree: Tree | null = null;
    let cursor: TreeCursor | undefined;
    try {
      this.parser ??= new Parser().setLanguage(this.language);
      tree = this.parser.parse(text, null, { progressCallback: (state) => state.hasError && !recovers });
      if (!tree) this.parser.reset();
      if (!tree || (!recovers && tree.rootNode.hasError)) return undefined;
      const root = this.read((cursor = tree.walk()), recovers);
      // It may read one symbol as two tokens, as in `&&label`, and then no position is right.
      return recovers || root.end === text.split(" ").length ? root : undefined;
    } catch (error) {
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
  private read(cursor: TreeCursor, recovered: boolean): Node {
    const root = { type: "translation_unit", start: 0, end: 0, children: [] as Node[] };
    const outer: (typeof root)[] = [];
    let parent = root;
    let next = 0;
    for (let more = cursor.gotoFirstChild(); more;) {
      const { name, leaf } = this.typeAt(cursor);
      if (!leaf && cursor.gotoFirstChild()) {
        outer.push(parent);
        const node = { type: name, start: next, end: next, children: [] };
        parent.children.push(node);
        parent = node;
        continue;
      }
      if (!recovered || !cursor.nodeIsMissing) {
        if (name) parent.children.push({ type: name, start: next, end: next + 1, children: NO_CHILDREN });
        next++;
      }
      while (!(more = cursor.gotoNextSibling()) && parent !== root) {
        cursor.gotoParent();
        parent.end = next;
        parent = outer.pop() ?? root;
      }
    }
    root.end = next;
    return root;
  }

  private typeAt(cursor: TreeCursor): TreeSitter["types"][number] {
    const id = cursor.nodeTypeId;
    const known = this.types[id];
    if (known) return known;
    const name = cursor.nodeIsNamed ? cursor.nodeType : "";
    return (this.types[id] = { name, leaf: name === "" || LEAF.test(name) });
  }
}
