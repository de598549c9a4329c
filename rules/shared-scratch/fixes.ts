/** A buffer for each call, allocated and freed in stream order; else the lock and order that a symbol gets. */
import type { Stmt } from "../../analysis/facts/code";
import { contains, type Range } from "../../analysis/facts/span";
import { walk } from "../../analysis/facts/walk";
import { nodesOf } from "../../analysis/flow/graph";
import {
  obstacleToCall,
  Scene,
  Scratch,
  type Program,
  type ScratchWrite,
  type Staging,
  type Work,
} from "../../analysis/queries";
import { attempt, demand } from "../fixing/demand";
import { indentAt, lineEnd, surround } from "../fixing/style";
import { rangeOf } from "../fixing/spots";
import type { Fix } from "../rule";
import { groupOf, type Group } from "../staging/fixes/group";
import { exitsOf } from "../staging/fixes/guard";
import { lockFixes } from "../staging/fixes/lock";
import { dialectOf, statementLike } from "../staging/fixes/ordering";
import { find, isSelfContained, regionsOf } from "../staging/fixes/regions";
import { streamsOf } from "../staging/fixes/streams";
import type { Staged } from "../staging/hazards";

type Use = Staging<ScratchWrite, Work>;

export function fixesFor(program: Program, staged: Staged<Use>): Fix[] {
  const group = groupOf(program.shared(Scratch), staged);
  const own = attempt(() => allocationFix(program, group));
  return [...(own ? [own] : []), ...lockFixes(program, group)];
}

/** For a static local that `if (!buffer) cudaMalloc(&buffer, bytes);` makes, and that only one run of statements uses. */
function allocationFix(program: Program, group: Group<Use>): Fix {
  const [{ place, name }, other] = group.resources;
  const { variable, kind, frame } = place.root;
  demand(kind === "static" && variable && !other && place.steps.length === 0, "the buffer is a static local");
  const [region, second] = regionsOf(program, group.stagings);
  demand(
    region && !second && region.fn === frame?.fn && isSelfContained(program, group, region),
    "one call has all its work",
  );
  const [member] = region.members;
  const [stream, another] = streamsOf(program, region, "before");
  const dialect = dialectOf(region);
  demand(member && stream !== undefined && another === undefined && dialect !== "driver", "one stream can be named");
  const { flow, node: write } = member.staging;
  demand(
    "stream" in write.effect &&
      member.staging.uses.every(
        ({ node }) =>
          "stream" in node.effect && "stream" in write.effect && node.effect.stream.key === write.effect.stream.key,
      ),
    "all of the work is on it",
  );
  demand(
    exitsOf(region).every(({ at }) => at.macro),
    "only a failure leaves before the buffer is freed",
  );
  const [allocation, again] = nodesOf(flow, "allocate").filter(({ effect }) => effect.target.key === place.key);
  const size = allocation?.call?.args[1];
  demand(
    allocation?.call?.args.length === 2 &&
      size &&
      !again &&
      !allocation.at.macro &&
      allocation.effect.memory === "device",
    "one plain call allocates it",
  );
  const statements = region.block.body.filter(({ at }) => at.end <= region.at.start);
  const [declaration, lazily] = [variable.at, allocation.at].map((at) =>
    statements.find((stmt) => contains(stmt.at, at)),
  );
  demand(
    declaration?.kind === "declare" && declaration.variables.length === 1 && lazily && onlyAllocates(lazily),
    "nothing else happens on first use",
  );
  const mentions = find([program.sources.body(region.fn).block], (part) => part.kind === "name" && part.name === name);
  demand(
    mentions.every(({ at }) => contains(region.at, at) || contains(lazily.at, at)),
    "no other code uses it",
  );
  demand(statements.at(-1) === lazily, "the allocation comes just before the work");
  const obstacle = obstacleToCall(
    new Scene(program, flow),
    { frame: member.site.frame, offset: region.at.end },
    write,
    { stream: write.effect.stream },
  );
  demand(obstacle === undefined, obstacle ?? "");
  const text = program.sources.text(region.at.file) ?? "";
  const keyword = /^static\s+/.exec(program.spelling(declaration.at))?.[0];
  demand(keyword && !declaration.at.macro, "the declaration is typed out");
  const replace = ({ file, start, end }: Range, lines: readonly string[]): Fix["edits"][number] => ({
    file,
    start,
    end,
    text: lines.join(lineEnd(text) + indentAt(text, start)),
  });
  const allocate = `${dialect}MallocAsync((void**)&${name}, ${program.spelling(size.at)}, ${stream})`;
  return {
    kind: "allocate-per-call",
    title: `Allocate \`${name}\` for each call, in stream order (needs CUDA 11.2 or ROCm 5.3)`,
    edits: [
      replace({ ...declaration.at, end: declaration.at.start + keyword.length }, []),
      replace(rangeOf(program, lazily), [statementLike(program, region, "before", allocate)]),
      ...surround(text, region.at, {
        after: [statementLike(program, region, "after", `${dialect}FreeAsync(${name}, ${stream})`)],
      }),
    ],
  };
}

/** An `if` with no `else`, whose test names one variable and whose body is one statement. */
function onlyAllocates(stmt: Stmt): boolean {
  if (stmt.kind !== "if" || stmt.otherwise || stmt.at.macro) return false;
  const names = new Set<string>();
  walk(stmt.test, (part) => part.kind === "name" && names.add(part.name));
  const { then } = stmt;
  return names.size === 1 && (then.kind !== "block" || then.at.macro !== undefined || then.body.length === 1);
}
