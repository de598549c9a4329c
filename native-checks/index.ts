/** What the front ends use: list fixtures, show both arms, run them, and cite recorded evidence; shake a command. */
export { generateArms } from "./arms";
export { describeNeeds, listFixtures, selectFixtures } from "./catalog";
export { splitCommand } from "./command-line";
export { describeEvidence, loadEvidence, readRecordings, recordResults } from "./evidence";
export { runFixtures } from "./run";
export { describeCulprit, describeProgress, describeSite } from "./shake/describe";
export { shake } from "./shake/shake";
export type * from "./shake/types";
export { requireProgram } from "./toolchain";
export type * from "./types";
