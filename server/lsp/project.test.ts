import { join } from "node:path";
import { expect, test, vi } from "vitest";
import { folderWith } from "../../test/support/folders";
import { Project } from "./project";

const reader = (name, wait) => `float ${name}(float* device, cudaStream_t stream) {
  float* host;
  cudaMallocHost(&host, 4);
  cudaMemcpyAsync(host, device, 4, cudaMemcpyDeviceToHost, stream);
  ${wait}
  return *host;
}
`;
const header = (wait) => `inline void settle(cudaStream_t stream) { ${wait} }\n${reader("own", wait)}`;

test("in a large project, an edited file has its problems before the files that rest on it", async () => {
  const users = Array.from({ length: 40 }, (_, index) => [
    `user${index}.cu`,
    `#include "wait.h"\n${reader(`read${index}`, "settle(stream);")}`,
  ]);
  const root = folderWith({ ...Object.fromEntries(users), "wait.h": header("cudaStreamSynchronize(stream);") });
  const project = new Project({ root }, { changed() {}, failed: (what) => expect.fail(what) });
  await vi.waitUntil(() => project.runnable, 60_000);
  while (!project.current) project.advance(Infinity);
  expect(project.problems()).toEqual([]);

  project.setText(join(root, "wait.h"), header(""));
  expect(project.advance(Infinity)).toBe(true);
  expect(project.current).toBe(false);
  expect(project.problems().map(({ place }) => place.path)).toEqual([join(root, "wait.h")]);

  expect(project.advance(Infinity)).toBe(true);
  expect(project.problems()).toHaveLength(41);
});
