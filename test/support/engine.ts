import { tuneEngine } from "../../server/cli/engine";

// A worker is a long session of small checks, like the language server.
tuneEngine("editor");
