import { writeFileSync } from "node:fs";
import { generatedFiles } from "./generated";

void generatedFiles().then((files) => {
  for (const [path, text] of files) writeFileSync(path, text);
});
