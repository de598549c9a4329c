/** Whether a step is in what the project ships. */
import { guardsOf, type Guard, type Node } from "../flow/graph";
import { isConfiguration } from "../flow/values";
import { doubtful, type Link } from "./answer";

const RETIRED_FOLDER = /(^|\/)_?(deprecated|archived?|attic|obsolete|unused)\//i;
const DEBUGGING_ON = /(?<!N|NO_)(DEBUG|DBG)|VERBOSE|(?<!RAY|RAY_|PATH|PATH_)TRACE|DUMP/;
const DEBUGGING_OFF = /^defined\(\w*(N|NO_)DEBUG\)$/;

/** A step that only a debugging build has, or that stands in retired code, is not in the product. */
export function outsideProduct(step: Node): Link | undefined {
  if (RETIRED_FOLDER.test(step.at.file)) return doubtful("its folder marks it as retired code");
  const guard = guardsOf(step).find(isForDebugging);
  return guard && doubtful("only a debugging build has this step", guard.at);
}

function isForDebugging({ test: { subject, relation } }: Guard): boolean {
  return isConfiguration(subject) && (relation === "!=" ? DEBUGGING_ON : DEBUGGING_OFF).test(subject.condition);
}
