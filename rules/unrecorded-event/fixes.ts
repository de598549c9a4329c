import type { Program } from "../../analysis/program/program";
import type { Fix } from "../rule";
import type { Hazard } from "./hazard";

export const fixesFor: (program: Program, hazard: Hazard) => Fix[] = () => [];
