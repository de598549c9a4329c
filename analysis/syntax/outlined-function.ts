import type { Type, Variable } from "../facts/code";
import type { Declared, FunctionFact } from "../facts/outline";
import type { Span } from "../facts/span";
import { readParameters } from "./declarator";
import type { Run } from "./run";

/** A function whose parameters are read when they are first asked for. For most functions of a file, that is never. */
export class OutlinedFunction implements FunctionFact {
  readonly name: string;
  readonly file: string;
  readonly scope: readonly string[];
  readonly owner: Declared["owner"];
  readonly access: Declared["access"];
  readonly internal: boolean;
  readonly template: Declared["template"];
  readonly arms: Declared["arms"];
  readonly at: Span;
  readonly nameAt: Span;
  readonly paramsAt: Span;
  private read: readonly Variable[] = [];

  constructor(
    declared: Declared,
    readonly returns: Type,
    readonly specifiers: readonly string[],
    readonly bodyAt: Span | undefined,
    private unread: Run | undefined,
    private readonly parens: number,
  ) {
    this.name = declared.name;
    this.file = declared.file;
    this.scope = declared.scope;
    this.owner = declared.owner;
    this.access = declared.access;
    this.internal = declared.internal;
    this.template = declared.template;
    this.arms = declared.arms;
    this.at = declared.at;
    this.nameAt = declared.nameAt;
    this.paramsAt = unread?.span(parens, unread.after(parens)) ?? declared.nameAt;
  }

  get params(): readonly Variable[] {
    if (this.unread) this.read = readParameters(this.unread, this.parens).map((param) => param.variable);
    this.unread = undefined;
    return this.read;
  }
}
