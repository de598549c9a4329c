/**
 * Where a common name may be defined when the file that uses it includes no definition. A large repository has a
 * `create` or a `Mat` in many unrelated modules, and a call to a library outside the workspace means none of those.
 */
import type { Memory } from "../facts/memory";
import type { Sources } from "../facts/sources";
import { sameItems, type Steady } from "../facts/steady";
import { isUnit } from "../file-kinds";
import { MAX_FILES_ABOVE } from "../limits";
import { folderOf, nameOf } from "../paths";

interface Sight {
  /** What the file includes, what its includers do, and the namesakes of the includes that lead nowhere. */
  readonly files: ReadonlySet<string>;
  readonly folders: ReadonlySet<string>;
}

export class Neighbours {
  private readonly sightOf: (file: string) => Sight;

  constructor(
    private readonly sources: Sources,
    memory: Memory,
    steady: Steady,
  ) {
    // A header is often installed under another path than it has in the repository.
    const namesakes = steady.answers(
      (file: string) =>
        sources
          .directives(file)
          .includes.flatMap(({ name, target }) => (target === undefined ? sources.filesNamed(nameOf(name)) : [])),
      sameItems,
    );
    this.sightOf = memory.remember((file: string): Sight => {
      const above = new Set([file]);
      for (const each of above)
        for (const includer of sources.nearestIncluders(each)) if (above.size <= MAX_FILES_ABOVE) above.add(includer);
      const files = new Set<string>();
      for (const each of above) for (const visible of sources.visibleFrom(each)) files.add(visible);
      for (const visible of sources.visibleFrom(file)) for (const namesake of namesakes(visible)) files.add(namesake);
      const folders = new Set<string>();
      for (const each of files) folders.add(folderOf(each));
      return { files, folders };
    });
  }

  /** It includes a file, or one of that name which the build's search path may make this one. */
  maySee(from: string, file: string): boolean {
    const visible = this.sources.visibleFrom(from);
    return (
      this.sightOf(from).files.has(file) || this.sources.filesNamed(nameOf(file)).some((other) => visible.has(other))
    );
  }

  /** It lies beside something that `from` sees, or is a header that only a generated file can be including. */
  isNear(file: string, from: string): boolean {
    if (this.sightOf(from).folders.has(folderOf(file))) return true;
    return !isUnit(file) && !this.sources.isIncluded(file);
  }

  /** Both see a header that may declare the name. */
  shareHeader(file: string, from: string, name: string): boolean {
    const { files } = this.sightOf(from);
    const headers = this.sources.filesMentioning(name).filter((other) => other !== from && files.has(other));
    return headers.some((header) => this.sources.visibleFrom(file).has(header));
  }
}
