/** What one file declares outside function bodies. Macros that declare things are expanded; every `#if` arm is read. */
import type { Lambda, Type, Variable } from "./code";
import type { Range, Span } from "./span";

/** An enclosing `#if` arm. `condition` is spelled as in a "config" expression. Include guards are left out. */
export interface Arm {
  readonly condition: string;
  readonly holds: boolean;
}

export interface TemplateParameter {
  readonly name: string;
  readonly fallback?: Type;
}

export interface Declared {
  readonly name: string;
  readonly file: string;
  /** Enclosing namespaces and classes, then the qualifiers written before the name. Unnamed ones are left out. */
  readonly scope: readonly string[];
  /** The class whose braces it stands in. An out-of-class definition has only `scope`. */
  readonly owner?: ClassFact;
  readonly access: "public" | "protected" | "private";
  /** `static` outside a class, or in an unnamed namespace. */
  readonly internal: boolean;
  /** The parameters of every `template <…>` written on it. Absent if there is none; empty for `template <>`. */
  readonly template?: readonly TemplateParameter[];
  readonly arms: readonly Arm[];
  readonly at: Span;
  readonly nameAt: Span;
}

export interface Parameter extends Variable {
  /** Its default argument. */
  readonly defaultAt?: Span;
}

/** A definition or a prototype. Constructors are named "T", destructors "~T", operators "operator()", "operator T". */
export interface FunctionFact extends Declared {
  readonly returns: Type;
  readonly params: readonly Parameter[];
  /** From the opening parenthesis to the closing one, both included. */
  readonly paramsAt: Span;
  /**
   * "static", "inline", "virtual", "const", "extern-c", "__global__", "__device__", "__host__", "weak", "noreturn",
   * "exported" (dllexport or default visibility), the names of the macros written among them, expanded or not, and
   * whatever any definition of those macros expands to.
   */
  readonly specifiers: readonly string[];
  /** The braces. Absent on a prototype. */
  readonly bodyAt?: Span;
  /** Present if it stands for a lambda that a variable names. No outline lists such a function. */
  readonly lambda?: Lambda;
}

/** A variable at namespace scope or a data member. */
export interface VariableFact extends Declared, Variable {
  readonly initAt?: Span;
}

/** A class, struct or union with a body. An unnamed one takes its typedef's name, or else a made-up unique one. */
export interface ClassFact extends Declared {
  /** What stands between `class` and the name, spelled as a function's specifiers are. */
  readonly specifiers: readonly string[];
  readonly bases: readonly Type[];
  /** The arguments of a specialisation. */
  readonly specialises?: readonly Type[];
  readonly fields: readonly VariableFact[];
  readonly methods: readonly FunctionFact[];
  readonly aliases: readonly AliasFact[];
}

export interface AliasFact extends Declared {
  readonly type: Type;
}

export interface EnumeratorFact extends Declared {
  readonly value?: number;
}

/** `template void f<int>();` or `template class C<int>;` */
export interface Instantiation {
  readonly name: string;
  readonly args: readonly Type[];
  readonly at: Span;
}

/** The lists hold class members too. */
export interface Outline {
  readonly functions: readonly FunctionFact[];
  readonly variables: readonly VariableFact[];
  readonly classes: readonly ClassFact[];
  readonly aliases: readonly AliasFact[];
  readonly enumerators: readonly EnumeratorFact[];
  readonly instantiations: readonly Instantiation[];
  readonly usings: readonly Using[];
  /** `namespace name = target;` */
  readonly namespaceAliases: readonly { readonly name: string; readonly target: readonly string[] }[];
}

/** `using from::name;` or `using namespace from;` outside classes. A namespace is given by its last name, or "". */
export interface Using {
  readonly into: string;
  readonly from: string;
  readonly name?: string;
}

export interface Include {
  /** As written, without quotes or brackets. */
  readonly name: string;
  /** The workspace file that it names, if any. */
  readonly target?: string;
  readonly arms: readonly Arm[];
  readonly at: Range;
}

export interface MacroFact {
  readonly name: string;
  /** Absent on an object-like macro. */
  readonly params?: readonly string[];
  readonly body: string;
  readonly arms: readonly Arm[];
  /** The whole directive. */
  readonly at: Range;
}

/** A file's live preprocessor lines. */
export interface Directives {
  readonly includes: readonly Include[];
  readonly macros: readonly MacroFact[];
  /** It has `#pragma once` or an include guard. */
  readonly guarded: boolean;
}
