/** What calls of the libraries are lowered to, written as one line for each effect. */
import { describe, expect, it } from "vitest";
import { grammar } from "../../test/support/grammar";
import { Memory } from "../facts/memory";
import { SourceStore } from "../facts/source-store";
import { Program } from "../program/program";
import { loadParser } from "../syntax/parser";
import { Flows } from "./flows";
import { footprint } from "./kernels";

function spell(value) {
  if (value.kind === "constant") return String(value.value);
  if (value.kind === "either") return value.options.map(spell).join("|");
  if (value.kind === "functions") return value.targets[0].fn.name;
  if (value.kind !== "path") return value.operands?.map(spell).join(value.op) ?? value.kind;
  const steps = value.steps.map((step) => (step.kind === "field" ? `.${step.name}` : `[${spell(step.index)}]`));
  return (value.root.label ?? value.root.name) + steps.join("");
}

function lists(touched) {
  return ["reads", "writes", "updates", "polls"]
    .filter((mode) => touched[mode]?.length)
    .map((mode) => `${mode} ${touched[mode].map(spell).sort().join(",")}`);
}

function line(program, { effect }, spawns) {
  const flags = (...names) => names.filter((name) => effect[name]);
  switch (effect.kind) {
    case "copy":
    case "launch": {
      const touched = footprint(program, effect);
      const marks = flags("blocking", "streamUnknown", "frees", "captured", "inGraph");
      return [`on ${spell(effect.stream)}`, ...lists(touched), ...marks, ...(touched.guessed ? ["guessed"] : [])];
    }
    case "record":
      return [`record ${spell(effect.event)} on ${spell(effect.stream)}`];
    case "wait":
      return [effect.by ? spell(effect.by) : "host", "waits for", effect.target ? spell(effect.target) : "device"];
    case "configure":
      return [`set ${effect.setting} of ${spell(effect.object)} to ${spell(effect.value)}`];
    case "message":
      return [effect.name, ...lists(effect), ...(effect.request ? [spell(effect.request)] : [])];
    case "spawn":
      return [effect.index ? `spawn for each ${spell(effect.index)}` : "spawn"];
    case "join":
      return [`join ${effect.threads?.map((thread) => spawns.indexOf(thread)).join() ?? "?"}`];
    default:
      return [];
  }
}

/** The effects of `body`, in a function that has pointers `a` to `c`, numbers `n` and `k`, and streams `s` and `t`. */
async function effects(body, before = "") {
  const memory = new Memory();
  const store = new SourceStore(memory, await loadParser(grammar));
  const params = "float* a, float* b, float* c, int n, int k, cudaStream_t s, cudaStream_t t";
  store.setFile("a.cu", `${before}\nvoid f(${params}) { ${body} }`);
  const program = new Program(store, memory);
  const { nodes } = program.shared(Flows).of(store.outline("a.cu").functions.find(({ name }) => name === "f"));
  const spawns = nodes.filter(({ effect }) => effect.kind === "spawn");
  return nodes
    .map((node) => line(program, node, spawns).join(" "))
    .filter(Boolean)
    .join("; ");
}

describe("what a kernel touches", () => {
  const HELPERS = `__device__ float total;
    __device__ void put(float& to, float from) { to = from; }
    __device__ float* row(float* base, int y, int width) { return base + y * width; }
    __device__ void count() { total += 1; }`;
  it.each([
    ["y[i] = x[i] * m;", "reads a writes b"],
    ["y[i] += x[i];", "reads a,b writes b"],
    ["float* p = y + i; const float* q = &x[i]; *p = *q;", "reads a writes b"],
    ["float4 v = ((float4*)x)[i]; v.x = 0; reinterpret_cast<float4*>(y)[i] = v;", "reads a writes b"],
    ["Pack v = ((Pack*)x)[i]; v.data[0] = 0;", "reads a"],
    ["put(y[i], x[i]);", "reads a writes b"],
    ["row(y, blockIdx.x, m)[i] = 0;", "writes b"],
    ["atomicAdd(&y[0], x[i]);", "reads a updates b"],
    ["cuda::atomic_ref<float, cuda::thread_scope_device> r(y[0]); r.fetch_add(1);", "updates b"],
    ["atomicAdd(y, 1); y[1] = 0;", "reads b writes b"],
    ["while (*x == 0) {} y[i] = 1;", "writes b polls a"],
    ["while (atomicAdd(x, 0) < m);", "polls a"],
    ["y[i] = *(volatile float*)x;", "writes b polls a"],
    ["for (int j = 0; j < x[i]; ++j) y[j] = 0;", "reads a writes b"],
    ["y[m + i] = x[blockIdx.y * m + i];", "reads a writes b[n]"],
    ["y += m; y[i] = x[m - 1 - i];", "reads a writes b[n]"],
    ["for (int j = i; j < m; j += m) y[j] = 0;", "writes b"],
    ["count();", "reads total writes total"],
    ["y[i] = __ldg(x + i);", "reads a writes b"],
    ["unseen(y, x[i]);", "reads a,b writes b"],
  ])("%s", async (code, expected) => {
    const kernel = `${HELPERS} __global__ void run(float* x, float* y, int m) { int i = threadIdx.x; ${code} }`;
    expect(await effects("run<<<1, 1, 0, s>>>(a, b, n);", kernel)).toBe(`on s ${expected}`);
  });

  const TYPES = `struct Pair { float* in; float* out; int size; __device__ float& at(int i) { return out[i]; } };
    struct Move { const float* from; float* to; __device__ void operator()(int i) const { to[i] = from[i]; } };
    __global__ void fields(const Pair p) { p.out[threadIdx.x] = p.in[threadIdx.x] * p.size; }
    __global__ void method(Pair p) { p.at(threadIdx.x) = 1; }
    template <class F> __global__ void each(F body) { body(threadIdx.x); }
    __global__ void declared(const float* in, float* out, int size);`;
  it.each([
    ["Pair p{a, b, n}; fields<<<1, 1>>>(p);", "reads a writes b"],
    ["fields<<<1, 1>>>(pair());", "reads pair.in writes pair.out"],
    ["Pair p; p.out = c; method<<<1, 1>>>(p);", "writes c"],
    ["each<<<1, 1>>>(Move{a, b});", "reads a writes b"],
    ["each<<<1, 1>>>([=] __device__(int i) { c[i] = a[i] * n; });", "reads a writes c"],
    ["declared<<<1, 1>>>(a, &b[k], n);", "reads a,b[k] writes b[k]"],
    ["unseen<<<1, 1>>>(a, n);", "reads a writes a guessed"],
  ])("%s", async (code, expected) => expect(await effects(code, TYPES)).toBe(`on 0 ${expected}`));
});

describe("libraries", () => {
  const BLAS = "cublasHandle_t h; cublasCreate(&h); float r;";
  it.each([
    [`${BLAS} cublasSaxpy(h, n, &r, a, 1, b, 1);`, "on 0 reads a,b writes b"],
    [
      `${BLAS} cublasSetStream_v2(h, s); cublasSnrm2_v2(h, n, a, 1, &r);`,
      "set stream of h to s; on s reads a blocking",
    ],
    [
      `${BLAS} cublasSetPointerMode(h, CUBLAS_POINTER_MODE_DEVICE); cublasSdot(h, n, a, 1, b, 1, c);`,
      /on 0 reads a,b writes c$/,
    ],
    [`${BLAS} prepare(h, s); cublasScopy(h, n, a, 1, b, 1);`, "on h.stream reads a writes b streamUnknown"],
    ["cublasSgemm('n', 'n', n, n, n, 1, a, n, b, n, 0, c, n);", ""],
    [
      "hipfftHandle p; hipfftPlan1d(&p, n, 0, 1); hipfftSetStream(p, t); hipfftExecC2C(p, a, b, 1);",
      /on t reads a writes b$/,
    ],
    ["nppSetStream(s); nppsAddC_32f_I(1, a, n);", "set stream of NPP to s; on s reads a writes a guessed"],
    ["ncclAllReduce(a, b, n, ncclFloat, ncclSum, comm, s);", "on s reads a writes b"],
    ["MPI_Request r; MPI_Irecv(a, n, MPI_FLOAT, 0, 0, comm, &r);", "MPI_Irecv writes a r"],
    ["cudaFreeAsync(a, s);", "on s writes a frees"],
    ["clSetKernelArg(kernel, 1, 8, &n);", "set argument 1 of kernel to n"],
    ["cuStreamWriteValue32(s, a, 1, 0); cuStreamWaitValue32(t, a, 1, 0);", "record a on s; t waits for a"],
    ["thrust::sort(thrust::cuda::par.on(s), a, a + n);", "on s reads a writes a blocking"],
    [
      "thrust::transform(thrust::cuda::par_nosync.on(s), a, a + n, b, c, thrust::plus<float>());",
      "on s reads a,b writes c",
    ],
    ["auto policy = rmm::exec_policy_nosync(s); thrust::reduce(policy, a, a + n);", "on s reads a blocking"],
    ["thrust::fill(context.policy(), a, a + n, 0);", /^on policy.stream writes a blocking streamUnknown$/],
    [
      "thrust::device_ptr<float> p(a); thrust::copy(p, p + n, thrust::device_pointer_cast(b));",
      "on 0 reads a writes b blocking",
    ],
    ["thrust::sort(a, a + n);", ""],
    [
      "thrust::for_each(thrust::device, thrust::make_counting_iterator(0), thrust::make_counting_iterator(n), [=] __device__(int i) { b[i] = a[i]; });",
      "on 0 reads a writes b blocking",
    ],
    [
      "thrust::device_vector<float> v(n); thrust::fill(v.begin(), v.end(), 1); float x = v[0];",
      "on 0 writes v blocking; on 0 writes v blocking; on 0 reads v blocking; host waits for device",
    ],
    [
      "void* p = nullptr; size_t size = 0; cub::DeviceReduce::Sum(p, size, a, b, n); cudaMalloc(&p, size); cub::DeviceReduce::Sum(p, size, a, b, n, s);",
      "on s reads a,p writes b,p",
    ],
    [
      "rmm::cuda_stream_view view{s}; rmm::device_uvector<float> v(n, view); cudaMemsetAsync(v.data(), 0, n, view.value()); view.synchronize();",
      "on s writes v; host waits for s; on s writes v frees",
    ],
    ["cuda::stream_ref r{s}; r.wait();", "host waits for s"],
    [
      "auto x = torch::zeros({n}); { c10::cuda::CUDAStreamGuard g(at::cuda::getStreamFromExternal(s, 0)); x.add_(1); } x.item<float>();",
      "on current stream writes x; on s reads x writes x; on current stream reads x blocking",
    ],
    [
      "at::cuda::CUDAEvent e; auto side = at::cuda::getStreamFromPool(); e.record(); e.block(side);",
      "record e on current stream; side waits for e",
    ],
  ])("%s", async (code, expected) => {
    if (typeof expected === "string") expect(await effects(code)).toBe(expected);
    else expect(await effects(code)).toMatch(expected);
  });
});

describe("graphs", () => {
  const KERNEL = "__global__ void run(float* x) { *x = 1; }";
  it("captures one stream and those that are forked from it", async () => {
    const code = `cudaGraph_t g; cudaGraphExec_t x; cudaEvent_t e;
      cudaStreamBeginCapture(s, 0); run<<<1, 1, 0, s>>>(a); run<<<1, 1, 0, t>>>(b);
      cudaEventRecord(e, s); cudaStreamWaitEvent(t, e); cudaMemsetAsync(c, 0, n, t);
      cudaStreamEndCapture(s, &g); cudaGraphInstantiate(&x, g, 0); cudaGraphLaunch(x, t);`;
    expect((await effects(code, KERNEL)).split("; ").filter((step) => step.includes("writes"))).toEqual([
      "on s writes a captured",
      "on t writes b",
      "on t writes c captured",
      "on t writes a inGraph",
      "on t writes c inGraph",
    ]);
  });

  it("runs nodes that are added by hand", async () => {
    const code = `cudaGraph_t g; cudaGraphExec_t x; cudaGraphNode_t node; cudaKernelNodeParams p = {};
      void* args[] = {&a}; p.func = (void*)run; p.kernelParams = args;
      cudaGraphAddKernelNode(&node, g, nullptr, 0, &p); cudaGraphInstantiate(&x, g, 0); cudaGraphLaunch(x, s);`;
    expect(await effects(code, KERNEL)).toMatch(/^on s[^;]*; on s writes a inGraph$/);
  });
});

describe("threads", () => {
  it.each([
    ["std::thread x(job), y(job); y.join(); x.join();", "spawn; spawn; join 1; join 0"],
    [
      "pthread_t x, y; pthread_create(&x, 0, job, 0); pthread_create(&y, 0, job, 0); pthread_join(y, 0);",
      "spawn; spawn; join 1",
    ],
    ["{ std::jthread x(job); } std::thread y(job); y.detach();", "spawn; join 0; spawn"],
    ["auto x = std::async(job); auto y = std::async(job); x.get();", "spawn; spawn; join 0; join 1; join 0"],
    ["std::async(std::launch::async, job); std::async(std::launch::deferred, job);", "spawn; join 0"],
    [
      "std::vector<std::thread> v; std::thread x(job); v.emplace_back(job); v.push_back(std::thread(job)); for (auto& w : v) w.join();",
      "spawn; spawn; spawn; join 1,2",
    ],
    [
      "std::vector<std::future<void>> v; v.push_back(std::async(job)); v.push_back(std::async(job));",
      "spawn; spawn; join 0,1",
    ],
    ["tbb::task_group g; g.run([] {}); g.wait();", "spawn; join 0"],
    ["std::thread x(job); unseen().join();", "spawn; join ?"],
    ["std::for_each(std::execution::par, a, a + n, [](float) {});", "spawn for each index; join 0"],
    ["\n#pragma omp parallel for\nfor (int i = 0; i < n; ++i) job();", "spawn for each i; join 0"],
  ])("%s", async (code, expected) => expect(await effects(code, "void job() {}")).toBe(expected));
});
