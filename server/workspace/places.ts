import { join } from "node:path";
import { Lines } from "../../analysis/facts/lines";
import type { Range } from "../../analysis/facts/span";
import type { Finding, Fix, Severity } from "../../rules/rule";
import { essence } from "./comments";
import type { ProjectFiles } from "./project-files";
import type { Place, Problem, Repair, Site } from "./report";

const CODE_LENGTH = 160;
const FILES_IN_A_TITLE = 5;

/** Puts one check's findings, which hold offsets, into paths, lines and columns. */
export class Places {
  private readonly lines = new Map<string, Lines>();

  constructor(private readonly files: Pick<ProjectFiles, "root" | "text">) {}

  problem(finding: Finding, severity: Severity): Problem {
    const { rule, message, advice, resource, race, merged = [] } = finding;
    return {
      rule,
      severity,
      message,
      advice,
      resource,
      ...this.site(finding),
      related: finding.related.map(({ at, message }) => ({ place: this.place(at), message })),
      race: race && {
        ...race,
        steps: race.steps.map(({ lane, at, via, label }) => ({ lane, place: this.place(via ?? at), label })),
      },
      merged: merged.map((other) => this.site(other)),
      fixes: () => finding.fixes().map((fix) => this.repair(fix, finding.at.file)),
    };
  }

  private site({ at, subject }: Pick<Finding, "at" | "subject">): Site {
    const code = this.files.text(at.file)?.slice(at.start, at.end) ?? "";
    return {
      place: this.place(at),
      identity: () => ({ file: at.file, subject, code: essence(code).slice(0, CODE_LENGTH) }),
    };
  }

  private repair({ kind, title, edits }: Fix, home: string): Repair {
    const others = [...new Set(edits.map(({ file }) => file))].filter((file) => file !== home).sort();
    const more = others.length > FILES_IN_A_TITLE ? ` and ${others.length - FILES_IN_A_TITLE} more` : "";
    return {
      kind,
      title: others.length > 0 ? `${title} (edits ${others.slice(0, FILES_IN_A_TITLE).join(", ")}${more})` : title,
      changes: edits.map((edit) => ({ ...this.place(edit), text: edit.text })),
    };
  }

  place({ file, start, end }: Range): Place {
    const lines = this.lines.get(file) ?? new Lines(this.files.text(file) ?? "");
    this.lines.set(file, lines);
    return { path: join(this.files.root, file), start: lines.position(start), end: lines.position(end) };
  }
}
