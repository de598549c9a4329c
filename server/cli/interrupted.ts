import { type Journal, journalsIn } from "../workspace/journal";
import type { FileState } from "../workspace/recovery";
import type { CheckedProject } from "./outcome";
import { UsageError, complain, plural, shownPath, uninterrupted } from "./terminal";

const STATES: Readonly<Record<FileState["state"], string>> = {
  old: "does not have its fixes",
  new: "has its fixes",
  changed: "has changed",
};

function journalsOf(projects: readonly CheckedProject[]): Journal[] {
  return projects.flatMap(({ workspace }) => journalsIn(workspace.root));
}

export function mentionInterrupted(projects: readonly CheckedProject[]): void {
  for (const { path } of journalsOf(projects)) {
    complain(`an interrupted fix is pending (${shownPath(path)}), so it may be half applied; run --fix again`);
  }
}

/** True if there was an interrupted fix, after which the projects must be read again. */
export async function undoInterrupted(projects: readonly CheckedProject[]): Promise<boolean> {
  const journals = journalsOf(projects);
  for (const journal of journals) {
    const [{ recover, writerGone }, { writing }] = await Promise.all([
      import("../workspace/recovery"),
      import("./save"),
    ]);
    await writerGone(journal);
    const undo = (): void => {
      const recovery = recover(journal);
      if ("refusal" in recovery) {
        throw new UsageError(
          `cannot undo an interrupted fix: ${recovery.refusal}`,
          ...recovery.files.map(({ path, state }) => `${shownPath(path)} ${STATES[state]}`),
          "the .fencelint-*-old.tmp draft beside each of its files holds that file's old contents",
          `look for a half-applied fix, then delete ${shownPath(journal.path)} and the .fencelint-*.tmp drafts`,
        );
      }
      if (recovery.restored > 0) complain(`undid an interrupted fix in ${plural(recovery.restored, "file")}`);
    };
    await writing(() => uninterrupted(undo));
  }
  return journals.length > 0;
}
