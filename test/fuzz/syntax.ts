/** Fuzzes the lexer or the macro expander, and all that reads their tokens: `npx tsx test/fuzz/syntax.ts lexer|macros SECONDS` */
import fc from "fast-check";
import { loadParser } from "../../analysis/syntax/parser";
import { grammar } from "../support/grammar";
import { checkFacts, checkTokens, macroText, roughText } from "./properties";

const [target, seconds] = process.argv.slice(2);
const texts = { lexer: roughText, macros: macroText }[target];
if (!texts || !(Number(seconds) > 0)) {
  console.error("usage: npx tsx test/fuzz/syntax.ts lexer|macros SECONDS");
  process.exit(2);
}

loadParser(grammar).then((parser) => {
  const property = fc.property(texts, (text) => {
    checkTokens(text);
    checkFacts(text, parser);
  });
  let runs = 0;
  for (const stop = Date.now() + Number(seconds) * 1000; Date.now() < stop; runs += 200)
    fc.assert(property, { numRuns: 200 });
  console.log(`${target}: ${runs} texts, no failure`);
});
