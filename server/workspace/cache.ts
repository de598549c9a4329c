/** Values on disk, by a digest of all that they depend on. Nothing here fails: a cache that does not work is empty. */
import { createHash, randomUUID } from "node:crypto";
import { mkdirSync, readFileSync, readdirSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync, gzipSync } from "node:zlib";
import { cacheFolder } from "../../native-checks/context";

const MAX_ENTRIES = 200;
const MAX_BYTES = 64 * 2 ** 20;

export function userCache(): Cache {
  return new Cache(join(cacheFolder(process.env), "results"));
}

export function digestOf(parts: Iterable<string | Uint8Array>): string {
  const hash = createHash("sha256");
  for (const part of parts) hash.update(`${part.length}:`).update(part);
  return hash.digest("hex");
}

export class Cache {
  constructor(private readonly folder: string) {}

  get(key: string): unknown {
    const path = join(this.folder, key);
    // The checksum of gzip shows damage, and the key inside shows a file that was put in another's place.
    const entry = quietly(
      () => JSON.parse(gunzipSync(readFileSync(path)).toString()) as Record<string, unknown> | null,
    );
    if (entry?.key !== key) return undefined;
    quietly(() => utimesSync(path, new Date(), new Date()));
    return entry.value;
  }

  /** An entry appears whole, by a rename, so that runs may share the cache. */
  set(key: string, value: unknown): void {
    quietly(() => {
      mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      const draft = join(this.folder, `${key}.${randomUUID()}`);
      writeFileSync(draft, gzipSync(JSON.stringify({ key, value })));
      renameSync(draft, join(this.folder, key));
    });
    quietly(() => this.evict());
  }

  /** Those that were used longest ago go first, and so in time does the draft of a run that was killed. */
  private evict(): void {
    const entries = readdirSync(this.folder)
      .filter((name) => /^[0-9a-f]{64}/.test(name))
      .flatMap((name) => {
        const path = join(this.folder, name);
        const stats = statSync(path, { throwIfNoEntry: false });
        return stats?.isFile() ? { path, size: stats.size, used: stats.mtimeMs } : [];
      });
    let bytes = 0;
    for (const [index, { path, size }] of entries.sort((a, b) => b.used - a.used).entries()) {
      if ((bytes += size) > MAX_BYTES || index >= MAX_ENTRIES) rmSync(path, { force: true });
    }
  }
}

function quietly<T>(work: () => T): T | undefined {
  try {
    return work();
  } catch {
    return undefined;
  }
}
