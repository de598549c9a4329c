/** Finds the user's own call in a stack, behind the frames of CUDA, its libraries and nvcc's launch stubs. */
import { existsSync, realpathSync } from "node:fs";
import type { Context } from "../context";
import { shortName, withoutSignature } from "./names";
import { type Source, sourcesAt } from "./symbols";
import type { Frame, Stack } from "./trace";
import type { Lines, Site } from "./types";

const VENDOR_MODULE =
  /\/lib(c|stdc\+\+|pthread|gomp|cuda|cudart|cupti|nccl|(cublas|cudnn|cufft|curand|cusolver|cusparse|npp)\w*)[.-][^/]*$/;
const VENDOR_FILE =
  /^\/usr\/(include|lib)\/|\/targets\/\w+-linux\/include\/|\/include\/(c\+\+|crt|ATen|c10)\/|\/(cccl|cub|thrust)\/|\/cuda_runtime\.h$|\.stub\.c$/;
/** For code with no debug information, which a static runtime always is. */
const VENDOR_FUNCTION = /^(cuda(Launch|Mem|Graph|Event|Stream)|libcudart_static_|__cuda|(thrust|cub|std)::)/;
const LAUNCH_STUB = /^__(wrapper__)?device_stub_/;

type Step = Frame & Source;

function isVendors({ function: name = "", path }: Step): boolean {
  const plain = withoutSignature(name);
  return LAUNCH_STUB.test(plain) || (path === undefined ? VENDOR_FUNCTION.test(plain) : VENDOR_FILE.test(path));
}

function siteOf({ call, kernel, frames }: Stack, steps: readonly Step[]): Site {
  const own = steps.filter((step) => !isVendors(step));
  // nvcc gives a kernel a host function of the same name, whose line is the kernel's own.
  if (kernel && own.length > 1 && shortName(own[0]?.function ?? "") === shortName(kernel)) own.shift();
  // Behind a framework with no debug information, there may be code that the user has the source of.
  const step = own.find(({ path }, index) => path !== undefined && (index === 0 || existsSync(path))) ?? own[0];
  return {
    call,
    ...(kernel && { kernel: withoutSignature(kernel) }),
    ...(step ?? frames.at(-1) ?? { module: "", offset: "0x0" }),
    ...(step?.function !== undefined && { function: withoutSignature(step.function) }),
  };
}

/** The frames before CUPTI's are the library's own. */
function framesOf({ frames }: Stack): Frame[] {
  const outer = frames.slice(frames.findIndex(({ module }) => module.includes("/libcupti")) + 1);
  return outer.filter(({ module }) => !VENDOR_MODULE.test(module));
}

/** The compiler and the user may have reached a file through different links. */
export function isWithin({ path, line }: Site, chain: readonly Lines[]): boolean {
  if (path === undefined || line === undefined) return false;
  const real = (file: string): string => (existsSync(file) ? realpathSync(file) : file);
  return chain.some((lines) => lines.line <= line && line <= lines.endLine && real(lines.path) === real(path));
}

/** One site for each stack. */
export async function locate(stacks: readonly Stack[], context: Context): Promise<Site[]> {
  const offsets = new Map<string, Set<string>>();
  for (const { module, offset } of stacks.flatMap(framesOf)) {
    offsets.set(module, (offsets.get(module) ?? new Set<string>()).add(offset));
  }
  const sources = new Map<string, Map<string, Source[]>>();
  for (const [module, wanted] of offsets) sources.set(module, await sourcesAt(module, [...wanted], context));

  const stepsOf = (frame: Frame): Step[] => {
    const found = sources.get(frame.module)?.get(frame.offset) ?? [];
    return found.length > 0 ? found.map((source) => ({ ...frame, ...source })) : [frame];
  };
  return stacks.map((stack) => siteOf(stack, framesOf(stack).flatMap(stepsOf)));
}
