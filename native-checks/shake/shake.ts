import type { ShakeOptions, ShakeResult } from "./types";

export function shake(options: ShakeOptions): Promise<ShakeResult> {
  return Promise.reject(new Error(`cannot shake ${options.command.join(" ")}: the runner is not written yet`));
}
