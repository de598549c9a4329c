import type { Site } from "../../analysis/flow/graph";
import type { Program } from "../../analysis/program/program";
import type { Fix } from "../rule";
import type { Hazard } from "./flights";

export const fixesFor: (program: Program, site: Site, hazards: readonly Hazard[]) => Fix[] = () => [];
