import { expect, test } from "vitest";
import { Documents, fileUri, pathOf } from "./documents";

test("every spelling of a drive letter gives one path", () => {
  const paths = ["file:///C:/src/a%20b.cu", "file:///c%3A/src/a%20b.cu", "file:///C%3a/src/a b.cu"].map(pathOf);
  expect(new Set(paths).size).toBe(1);
  expect(paths[0]).toMatch(/c:[\\/]src[\\/]a b\.cu$/);
});

test("a path survives the way to a URI and back", () => {
  const path = pathOf("file:///src/%5B%C3%A9%5D%20%23%3F%2525/a.cu");
  expect(path).toContain("[é] #?%25");
  expect(pathOf(fileUri(path))).toBe(path);
});

test("an open document is found under any spelling, and answers in the client's own", () => {
  const documents = new Documents((path) => path);
  documents.open({ uri: "file:///C:/a.cu", languageId: "cuda-cpp", version: 7, text: "" });
  const path = documents.path("file:///c%3A/a.cu");
  expect([documents.uri(path), documents.version(path)]).toEqual(["file:///C:/a.cu", 7]);
});

test("of two documents for one file, the one that is left stands for it", () => {
  const documents = new Documents(() => "/real.cu");
  for (const uri of ["file:///real.cu", "file:///link.cu"])
    documents.open({ uri, languageId: "c", version: 1, text: "" });
  expect(documents.uri("/real.cu")).toBe("file:///link.cu");
  documents.close("file:///link.cu");
  expect([...documents.all()].map(({ content }) => content.uri)).toEqual(["file:///real.cu"]);
});
