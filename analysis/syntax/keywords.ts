/** The words that shape a declaration. */
import { type Token, wordSet } from "./token";

export const BUILTIN_TYPES = wordSet(`void bool _Bool char wchar_t char8_t char16_t char32_t short int long signed
  unsigned float double auto __int64 __int128 _Complex __complex__ __auto_type`);

export const SPECIFIERS = wordSet(`static extern inline __inline __inline__ __forceinline __forceinline__ __noinline__
  thread_local __thread _Thread_local constexpr consteval constinit volatile __volatile__ mutable register virtual
  explicit friend typedef _Noreturn __extension__ __constant__ __device__ __host__ __global__ __managed__ __shared__
  __grid_constant__ __restrict __restrict__ restrict __cdecl __stdcall __fastcall __vectorcall _Atomic`);

/** Those that take parentheses. */
export const ATTRIBUTES = wordSet(`__attribute__ __attribute __declspec alignas _Alignas __align__ __launch_bounds__
  __cluster_dims__ __maxnreg__ _Pragma __pragma __asm__ __asm asm`);

export const CLASS_KEYS = wordSet("class struct union");
export const TYPE_OF = wordSet("decltype typeof __typeof__ __typeof");
export const ASSEMBLY = wordSet("asm __asm__ __asm");
/** Their operand is not evaluated. */
export const UNEVALUATED = wordSet("sizeof alignof _Alignof __alignof__ __alignof typeid noexcept offsetof");

/** What may stand between a function's parameters and its body. */
export const TRAILERS = wordSet(
  "const volatile noexcept throw override final try requires mutable __attribute__ asm __asm__",
);

/** They start a statement, and cannot be part of an expression or a declaration. */
export const STATEMENT_KEYWORDS = wordSet(
  "if else for while do switch case default return break continue goto co_return",
);

const ALIASES = new Map([
  ["__thread", "thread_local"],
  ["_Thread_local", "thread_local"],
  ["thread", "thread_local"],
  ["__inline", "inline"],
  ["__inline__", "inline"],
  ["__forceinline", "inline"],
  ["__forceinline__", "inline"],
  ["__volatile__", "volatile"],
  ["__weak__", "weak"],
  ["selectany", "weak"],
  ["_Noreturn", "noreturn"],
  ["__noreturn__", "noreturn"],
  ["dllexport", "exported"],
  ['"default"', "exported"],
]);

/** The specifiers that a keyword, or a token of an attribute, stands for. */
export function addSpecifier(specifiers: string[], token: Token): void {
  const alias = ALIASES.get(token.text);
  const name = alias ?? (token.kind === "word" && !ATTRIBUTES.has(token.text) ? token.text : undefined);
  if (name !== undefined && !specifiers.includes(name)) specifiers.push(name);
}

const VENDOR_FUNCTION = /^(?:cuda[A-Z]|cu[A-Z]|hip[A-Z]|pthread_[a-z]|atomic[A-Z]|__syncthreads|__threadfence)/;
const QUALIFIER =
  /^(?:__(?:device|host|global|constant|shared|managed|launch_bounds|attribute)__|__declspec|__thread)$/;
const KEYWORDS = wordSet(`const static inline extern volatile constexpr thread_local new delete for if while try catch
  throw private protected public true false NULL nullptr noexcept override void int bool PTHREAD_MUTEX_INITIALIZER`);

/** Portability headers redefine these. The analysis knows them by their own names, so they are never expanded. */
export function isReserved(name: string): boolean {
  return KEYWORDS.has(name) || QUALIFIER.test(name);
}

/** Spelled like a vendor's API, as a project's own `cudaCheckError` is too. */
export function isVendorLike(name: string): boolean {
  return VENDOR_FUNCTION.test(name);
}
