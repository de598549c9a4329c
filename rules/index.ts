import { atomicScope } from "./atomic-scope/rule";
import { copyThenLaunch } from "./copy-then-launch/rule";
import { duplicatedStatic } from "./duplicated-static/rule";
import { inflightHostBuffer } from "./inflight-host-buffer/rule";
import type { Rule } from "./rule";
import { sharedHandle } from "./shared-handle/rule";
import { sharedScratch } from "./shared-scratch/rule";
import { strayDefaultStream } from "./stray-default-stream/rule";
import { unorderedStreams } from "./unordered-streams/rule";
import { unrecordedEvent } from "./unrecorded-event/rule";

export const RULES: readonly Rule[] = [
  copyThenLaunch,
  duplicatedStatic,
  unrecordedEvent,
  inflightHostBuffer,
  atomicScope,
  strayDefaultStream,
  unorderedStreams,
  sharedScratch,
  sharedHandle,
];
