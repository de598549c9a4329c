import type { Program } from "../../analysis/program/program";
import type { Fix } from "../rule";
import type { Staging } from "./stagings";
import type { Hazard } from "./verdict";

export const fixesFor: (program: Program, hazard: Hazard, together: readonly Staging[]) => Fix[] = () => [];
