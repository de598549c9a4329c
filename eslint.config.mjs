import { builtinModules } from "node:module";
import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import tseslint from "typescript-eslint";

const TESTS = ["**/*.test.ts", "test/**"];

/** Only fixes read source text and flows. */
const FIXES = ["rules/fixing/**", "rules/*/fixes/**", "rules/*/fix*.ts"];

const folders = (names, message) => ({ regex: `^(\\.\\./)+(${names.join("|")})(/|$)`, message });
const above = (...names) => folders(names, "Imports run one way: server -> native-checks -> rules -> analysis.");
const io = { regex: `^(node:.*|${builtinModules.join("|")})$`, message: "analysis/ and rules/ do no I/O." };
const files = { regex: "^(node:)?fs(/|$)", message: "The front ends reach files through server/workspace." };
const parser = { regex: "^(web-)?tree-sitter", message: "Only analysis/syntax sees a syntax tree." };
const protocol = { regex: "^vscode-language", message: "Only server/lsp and client/ know LSP." };
const editor = { regex: "^vscode$", message: "Only client/ runs inside the editor." };

const layer = (glob, ...patterns) => ({
  files: [glob],
  ignores: TESTS,
  rules: { "@typescript-eslint/no-restricted-imports": ["error", { patterns }] },
});
const belowQueries = {
  regex: "^(\\.\\./)+analysis/(?!queries$)",
  message: "A rule's logic imports only analysis/queries.",
};
const belowFlows = folders(["queries"], "The queries stand on top of the analysis.");
const belowRules = above("rules", "native-checks", "server", "client");

export default defineConfig(
  globalIgnores(["dist/", "rules/*/cases/"]),
  js.configs.recommended,
  tseslint.configs.strict,
  { rules: { eqeqeq: "error" } },
  {
    files: ["**/*.ts"],
    ignores: TESTS,
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true, tsconfigRootDir: import.meta.dirname } },
    rules: {
      "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }],
      "@typescript-eslint/explicit-module-boundary-types": "error",
      "@typescript-eslint/no-confusing-void-expression": ["error", { ignoreArrowShorthand: true }],
      "@typescript-eslint/no-unnecessary-condition": [
        "error",
        { allowConstantLoopConditions: "only-allowed-literals" },
      ],
      "@typescript-eslint/restrict-template-expressions": ["error", { allowNumber: true }],
    },
  },
  {
    files: ["analysis/**", "rules/**"],
    ignores: TESTS,
    rules: { "no-restricted-globals": ["error", "process", "console", "fetch", "require"] },
  },
  layer("analysis/**", belowRules, io, parser, protocol, editor),
  layer("analysis/{apis,build,facts,flow,program,summaries}/**", belowRules, belowFlows, io, parser, protocol, editor),
  layer("analysis/syntax/**", belowRules, io, protocol, editor),
  layer("rules/**", above("native-checks", "server", "client"), io, parser, protocol, editor),
  {
    ...layer("rules/*/**", above("native-checks", "server", "client"), io, parser, protocol, editor, belowQueries),
    ignores: [...TESTS, ...FIXES],
  },
  {
    files: ["rules/*/**", "rules/{evidence,severity,streams}.ts"],
    ignores: [...TESTS, ...FIXES],
    rules: {
      "no-restricted-syntax": [
        "error",
        ...["MemberExpression > Identifier.property", "ObjectPattern > Property > Identifier.key"].map((place) => ({
          selector: `${place}[name=/^(id|key|stmt|call|nodes)$/]`,
          message: "A rule's logic sees no syntax, node id or key: ask analysis/queries.",
        })),
      ],
    },
  },
  layer("native-checks/**", above("server", "client"), parser, protocol, editor),
  layer(
    "server/workspace/**",
    folders(["cli", "lsp", "client"], "The front ends use the workspace."),
    parser,
    protocol,
    editor,
  ),
  layer("server/cli/**", above("client"), files, parser, protocol, editor),
  layer("server/lsp/**", above("client"), files, parser, editor),
  layer("client/**", parser, {
    regex: "^(\\.\\./)+(analysis|rules|native-checks|server)/",
    allowTypeImports: true,
    message: "The client speaks LSP, and imports only the protocol's types.",
  }),
);
