import type { Type } from "../facts/code";
import type { Declared, FunctionFact, Parameter } from "../facts/outline";
import type { Span } from "../facts/span";
import { NONE } from "../lists";
import { readParameters } from "./declarator";
import { Run } from "./run";
import type { Token } from "./token";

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
  private read: readonly Parameter[] = NONE;
  /** The parentheses and what stands between them. */
  private unread: readonly Token[] | undefined;

  constructor(
    declared: Declared,
    readonly returns: Type,
    readonly specifiers: readonly string[],
    readonly bodyAt: Span | undefined,
    run: Run,
    parens: number,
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
    this.paramsAt = run.span(parens, run.after(parens));
    this.unread = run.after(parens) > parens + 2 ? run.tokens.slice(parens, run.after(parens)) : undefined;
  }

  get params(): readonly Parameter[] {
    if (!this.unread) return this.read;
    const run = new Run(this.file, this.unread);
    this.read = readParameters(run, 0).map(({ variable, fallback }) =>
      fallback ? { ...variable, defaultAt: run.span(...fallback) } : variable,
    );
    this.unread = undefined;
    return this.read;
  }
}
