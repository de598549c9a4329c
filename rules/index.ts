import { atomicScope } from "./atomic-scope/rule";
import { copyThenLaunch } from "./copy-then-launch/rule";
import { duplicatedStatic } from "./duplicated-static/rule";
import { inflightHostBuffer } from "./inflight-host-buffer/rule";
import type { Rule } from "./rule";
import { unrecordedEvent } from "./unrecorded-event/rule";

export const RULES: readonly Rule[] = [
  copyThenLaunch,
  duplicatedStatic,
  unrecordedEvent,
  inflightHostBuffer,
  atomicScope,
];
