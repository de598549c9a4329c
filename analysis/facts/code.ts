/** Function bodies and initialisers as plain data, with macros expanded and parentheses dropped. */
import type { Span } from "./span";

/** `const std::vector<int>* const&` is `{ name: "vector", scope: ["std"], args: [int], pointers: 1, … }`. */
export interface Type {
  /** The last name. Built-in types keep their words ("unsigned int"); "auto" if deduced; "" if there is none. */
  readonly name: string;
  readonly scope: readonly string[];
  /** Template arguments. One that is a value (`3`, `cuda::thread_scope_block`) is a Type of that name. */
  readonly args: readonly Type[];
  /** A pointer to a function counts as one pointer. */
  readonly pointers: number;
  readonly reference: boolean;
  readonly array: boolean;
  /** The base type is `const` or the declaration is `constexpr`. `T* const` is not. */
  readonly constant: boolean;
  /** A pointer or reference to a function. The rest describes what that returns. */
  readonly callable?: true;
  readonly at?: Span;
}

/** The same base type behind other pointers, references and brackets. */
export function reshaped(type: Type, pointers: number, reference: boolean, array: boolean, at = type.at): Type {
  const shaped = {
    name: type.name,
    scope: type.scope,
    args: type.args,
    pointers,
    reference,
    array,
    constant: type.constant,
    at,
  };
  return type.callable ? { ...shaped, callable: true } : shaped;
}

export interface Variable {
  /** "" for an unnamed parameter. */
  readonly name: string;
  readonly type: Type;
  /**
   * Keywords and attributes, as written after expansion: "static", "extern", "inline", "thread_local" (also for
   * `__thread` and `_Thread_local`), "constexpr", "volatile", "mutable", "__constant__", "__device__", "__managed__",
   * "__shared__", "weak", "..." for a pack, and any identifier that could not be expanded.
   */
  readonly specifiers: readonly string[];
  /** The whole declaration with its semicolon; for a parameter, that parameter with its default. */
  readonly at: Span;
  readonly nameAt: Span;
}

/** A parameter or local. `T x(a, b)` and `T x{a, b}` have an `init` of kind "list"; a default argument is an `init`. */
export interface Local extends Variable {
  readonly init?: Expr;
}

interface Located {
  readonly at: Span;
  /** It is followed by `...`, and stands for one expression for each element of the packs in it. */
  readonly repeats?: true;
}

/** `a::b<T>::c<U>` has scope ["a", "b"], name "c", args [U] and scopeArgs [T]. `this` is the name "this". */
export interface Name extends Located {
  readonly kind: "name";
  readonly name: string;
  readonly scope: readonly string[];
  readonly args: readonly Type[];
  readonly scopeArgs: readonly Type[];
}

export interface Call extends Located {
  readonly kind: "call";
  readonly callee: Expr;
  readonly args: readonly Expr[];
  /** Present on `callee<<<grid, block, bytes, stream>>>(args)`. */
  readonly launch?: readonly Expr[];
}

/** Braces or constructor arguments. `T{…}`, `(T){…}` and `new T(…)` carry their type. `T(…)` is a Call. */
export interface List extends Located {
  readonly kind: "list";
  readonly type?: Type;
  /** `field` is the last name of a designator. */
  readonly items: readonly { readonly field?: string; readonly value: Expr }[];
}

export interface Lambda extends Located {
  readonly kind: "lambda";
  readonly params: readonly Local[];
  /** Init captures: `[n = size()]`. */
  readonly captures: readonly Local[];
  /** Marked `__device__`. */
  readonly device: boolean;
  /** Marked `__device__` and not `__host__`. */
  readonly deviceOnly: boolean;
  readonly body: Block;
}

export type Expr =
  | Name
  | Call
  | List
  | Lambda
  /** Numbers, characters, `true`, `false`, `NULL` and `nullptr` are numbers. Strings come without their quotes. */
  | (Located & { readonly kind: "literal"; readonly value: number | string })
  | (Located & { readonly kind: "member"; readonly object: Expr; readonly name: string; readonly arrow: boolean })
  | (Located & { readonly kind: "index"; readonly object: Expr; readonly index: Expr })
  /** `op` is one of `& * ! - + ~ ++ -- co_await`, prefix or postfix; `not` is `!`. */
  | (Located & { readonly kind: "unary"; readonly op: string; readonly operand: Expr })
  /** The comma too; `and` and `or` are `&&` and `||`. */
  | (Located & { readonly kind: "binary"; readonly op: string; readonly left: Expr; readonly right: Expr })
  | (Located & { readonly kind: "assign"; readonly op: string; readonly target: Expr; readonly value: Expr })
  | (Located & { readonly kind: "choice"; readonly test: Expr; readonly then: Expr; readonly otherwise: Expr })
  /** `(T)x` and the four named casts. */
  | (Located & { readonly kind: "cast"; readonly type: Type; readonly operand: Expr })
  | (Located & { readonly kind: "new"; readonly value: List; readonly place?: Expr })
  | (Located & { readonly kind: "delete"; readonly operand: Expr })
  /** `sizeof`, `alignof`, `decltype`, `typeid`: nothing is evaluated. `names` are the names inside. */
  | (Located & { readonly kind: "size"; readonly names: readonly Name[] })
  /**
   * A preprocessor condition, as the test of an "if" or a "choice". `#ifdef X` and `#if defined(X)` are both the
   * condition "defined(X)"; `!`, `&&` and `||` are ordinary expressions around it. `at` is the directive.
   */
  | (Located & { readonly kind: "config"; readonly condition: string })
  /** `({ … })` */
  | (Located & { readonly kind: "statements"; readonly body: Block })
  /** Anything else, broken code included, with the expressions that could be read inside it. */
  | (Located & { readonly kind: "unknown"; readonly parts: readonly Expr[] });

/** `scoped` is false for a grouping that opens no scope: an `#if` arm, the statements of a `case`. */
export interface Block extends Located {
  readonly kind: "block";
  readonly body: readonly Stmt[];
  readonly scoped: boolean;
}

/** `for`, `while`, `do` (`testFirst` false) and range `for` (`each`). */
export interface Loop extends Located {
  readonly kind: "loop";
  readonly init?: Stmt;
  readonly test?: Expr;
  readonly step?: Expr;
  readonly each?: { readonly variable: Local; readonly range: Expr };
  readonly testFirst: boolean;
  readonly body: Stmt;
}

export interface Switch extends Located {
  readonly kind: "switch";
  readonly value: Expr;
  /** `default` has no label. A case falls through into the next. */
  readonly cases: readonly { readonly label?: Expr; readonly body: Block }[];
}

/** A statement's span includes its semicolon. A declaration in a condition is hoisted into a block around it. */
export type Stmt =
  | Block
  | Loop
  | Switch
  | (Located & { readonly kind: "expr"; readonly expr: Expr })
  | (Located & { readonly kind: "declare"; readonly variables: readonly Local[] })
  /** A local `typedef` or `using name = type`. */
  | (Located & { readonly kind: "alias"; readonly name: string; readonly type: Type })
  | (Located & { readonly kind: "if"; readonly test: Expr; readonly then: Stmt; readonly otherwise?: Stmt })
  | (Located & { readonly kind: "return"; readonly value?: Expr })
  | (Located & { readonly kind: "break" | "continue" | "throw" })
  /** A label is a statement of its own, before the one that it labels. */
  | (Located & { readonly kind: "goto" | "label"; readonly label: string })
  | (Located & { readonly kind: "try"; readonly body: Stmt; readonly handlers: readonly Stmt[] })
  /** `#pragma omp parallel for if(x)` has the directive "parallel for" and the clauses "if(x)", and governs `body`. */
  | (Located & { readonly kind: "omp"; readonly directive: string; readonly clauses: string; readonly body: Stmt });
