/** The vendors' C libraries: BLAS, FFT, DNN, random numbers, sparse and dense solvers, NPP, NCCL, OpenCL and MPI. */
import { each, signature, type Row, type Table } from "./rows";

/** BLAS routines, with the letters of their types. oneMKL has them without the letters, and a queue for the handle. */
const BLAS: readonly (readonly [routines: string, types: string, operands: string])[] = [
  ["amax amin", "Is Id Ic Iz", "h.r.v"],
  ["asum nrm2", "S D Sc Dz", "h.r.v"],
  ["dot", "S D", "h.r.r.v"],
  ["dotu dotc", "C Z", "h.r.r.v"],
  ["axpy", "S D C Z", "h..r.x"],
  ["copy", "S D C Z", "h.r.w"],
  ["scal", "S D C Z Cs Zd", "h..x"],
  ["swap rot", "S D C Z", "h.x.x"],
  ["gemv", "S D C Z", "h....r.r..b"],
  ["symv", "S D C Z", "h...r.r..b"],
  ["hemv", "C Z", "h...r.r..b"],
  ["ger", "S D", "h...r.r.x"],
  ["geru gerc", "C Z", "h...r.r.x"],
  ["trmv trsv", "S D C Z", "h....r.x"],
  ["gemm gemmBatched", "S D C Z H", "h......r.r..b"],
  ["gemmStridedBatched", "S D C Z H", "h......r..r...b"],
  ["symm syr2k", "S D C Z", "h.....r.r..b"],
  ["hemm her2k", "C Z", "h.....r.r..b"],
  ["syrk", "S D C Z", "h.....r..b"],
  ["herk", "C Z", "h.....r..b"],
  ["trsm", "S D C Z", "h.......r.x"],
  ["geam", "S D C Z", "h.....r..r.w"],
  ["dgmm", "S D C Z", "h...r.r.w"],
];

function work(names: string, operands: string): Table {
  return each(names, { does: "work", ...signature(operands) });
}

function prefixed(prefix: string, names: string): string {
  return names.replace(/\w+/g, `${prefix}$&`);
}

/** What every library with a handle has. */
function handles(prefix: string, creators: string, settings: Readonly<Record<string, string>> = {}): Table {
  const set = (setting: string): Row => ({ does: "configure", object: 0, setting, value: 1 });
  return {
    ...each(prefixed(prefix, creators), { does: "create-handle", target: 0 }),
    [`${prefix}SetStream`]: set("stream"),
    ...Object.fromEntries(Object.entries(settings).map(([name, setting]) => [prefix + name, set(setting)])),
  };
}

const POINTER_MODE = { SetPointerMode: "pointer mode" };
const TO_DEVICE = { does: "copy", direction: "to-device" } as const;
const TO_HOST = { does: "copy", direction: "to-host" } as const;

const NVIDIA: Table = {
  ...handles("cublas", "Create", { ...POINTER_MODE, SetWorkspace: "workspace", SetMathMode: "math mode" }),
  ...Object.fromEntries(
    BLAS.flatMap(([routines, types, operands]) =>
      Object.entries(
        work(
          types.replace(/\w+/g, (type) => prefixed(`cublas${type}`, routines)),
          operands,
        ),
      ),
    ),
  ),
  ...work("cublasGemmEx cublasSgemmEx cublasGemmBatchedEx", "h......r..r...b"),
  ...work("cublasGemmStridedBatchedEx", "h......r...r....b"),
  ...work("cublasLtMatmul", "...r.r..r.w..x.s"),
  cublasSetVector: { ...TO_DEVICE, source: 2, target: 4, blocking: true },
  cublasGetVector: { ...TO_HOST, source: 2, target: 4, blocking: true },
  cublasSetMatrix: { ...TO_DEVICE, source: 3, target: 5, blocking: true },
  cublasGetMatrix: { ...TO_HOST, source: 3, target: 5, blocking: true },
  cublasSetVectorAsync: { ...TO_DEVICE, source: 2, target: 4, stream: 6 },
  cublasGetVectorAsync: { ...TO_HOST, source: 2, target: 4, stream: 6 },
  cublasSetMatrixAsync: { ...TO_DEVICE, source: 3, target: 5, stream: 7 },
  cublasGetMatrixAsync: { ...TO_HOST, source: 3, target: 5, stream: 7 },

  ...handles("cufft", "Create Plan1d Plan2d Plan3d PlanMany", { SetWorkArea: "workspace" }),
  ...work(prefixed("cufftExec", "C2C R2C Z2Z D2Z"), "hrw"),
  // A transform from complex to real numbers overwrites its input.
  ...work(prefixed("cufftExec", "C2R Z2D"), "hxw"),
  ...work("cufftXtExec", "hrw"),

  ...handles("curand", "CreateGenerator"),
  ...work("curandGenerate", "hw"),
  ...work(
    prefixed("curandGenerate", "LongLong Uniform UniformDouble Normal NormalDouble LogNormal LogNormalDouble Poisson"),
    "hw",
  ),

  ...handles("cusparse", "Create", POINTER_MODE),
  ...handles("cusolverDn", "Create", { SetMathMode: "math mode" }),
  ...handles("cusolverSp", "Create"),

  ...handles("cudnn", "Create"),
  ...work(prefixed("cudnnConvolution", "Forward BackwardData BackwardFilter"), "h..r.r..x...x"),
  ...work("cudnnConvolutionBackwardBias cudnnAddTensor cudnnTransformTensor", "h..r..x"),
  ...work("cudnnActivationForward cudnnPoolingForward", "h...r..x"),
  ...work("cudnnActivationBackward cudnnPoolingBackward", "h...r.r.r..x"),
  ...work("cudnnSoftmaxForward cudnnLRNCrossChannelForward", "h....r..x"),
  ...work("cudnnSoftmaxBackward", "h....r.r..x"),
  ...work("cudnnBatchNormalizationForwardInference", "h....r.x.rrrr"),
  ...work("cudnnBatchNormalizationForwardTraining", "h....r.x.rr.xx"),
  ...work("cudnnOpTensor", "h...r..r..x"),
  ...work("cudnnDropoutForward", "h..r.wx"),
  ...work("cudnnSetTensor", "h.w"),
  ...work("cudnnScaleTensor", "h.x"),
  ...work("cudnnBackendExecute", "h"),

  ...each("cublasGetStream cusparseGetStream cusolverDnGetStream cusolverSpGetStream cudnnGetStream", {
    does: "get-stream",
    object: 0,
    target: 1,
  }),
  nppSetStream: { does: "configure", setting: "stream", value: 0 },
  nppGetStream: { does: "get-stream" },

  ...work("ncclAllReduce ncclBroadcast ncclReduceScatter ncclGather ncclScatter", "rw....s"),
  ...work("ncclAllGather ncclAlltoAll", "rw...s"),
  ...work("ncclReduce", "rw.....s"),
  ...work("ncclBcast", "x....s"),
  ...work("ncclSend", "r....s"),
  ...work("ncclRecv", "w....s"),
};

const OPENCL: Table = {
  clCreateKernel: { does: "create-handle" },
  clSetKernelArg: { does: "configure", object: 0, setting: "argument", which: 1, value: 3 },
  clSetKernelArgSVMPointer: { does: "configure", object: 0, setting: "argument", which: 1, value: 2 },
  ...each("clEnqueueNDRangeKernel clEnqueueTask", { does: "use", object: 1 }),
};

/** The blocking forms, and those that start with I and return a request in their last argument. */
function messages(names: string, operands: string): Table {
  const { reads, writes } = signature(operands);
  const immediate = names.replace(/\w+/g, (name) => `MPI_I${name.toLowerCase()}`);
  return {
    ...each(prefixed("MPI_", names), { does: "message", reads, writes }),
    ...each(immediate, { does: "message", reads, writes, request: -1 }),
  };
}

const MPI: Table = {
  ...messages("Send Ssend Rsend Bsend", "r"),
  ...messages("Recv", "w"),
  ...messages("Bcast Sendrecv_replace", "x"),
  ...messages("Sendrecv", "r....w"),
  ...messages("Reduce Allreduce Scan Exscan Reduce_scatter Reduce_scatter_block", "rw"),
  ...messages("Gather Gatherv Allgather Allgatherv Scatter Alltoall Neighbor_alltoall", "r..w"),
  ...messages("Scatterv Alltoallv Neighbor_alltoallv", "r...w"),
  // To stay quiet, code that tests, or waits for some requests, is taken to go on until all are complete.
  ...each("MPI_Wait MPI_Test", { does: "complete", requests: 0 }),
  ...each(prefixed("MPI_", "Waitall Waitany Waitsome Testall Testany Testsome"), { does: "complete", requests: 1 }),
};

/** AMD's libraries that mirror NVIDIA's name for name. RCCL keeps NCCL's names. */
const MIRRORED = /^cu(?=blas|fft|rand|sparse|solver)/;

export const LIBRARIES: Table = {
  ...Object.fromEntries(
    Object.entries(NVIDIA).flatMap(([name, row]): [string, Row][] => [
      [name.replace(MIRRORED, "hip"), { ...row, dialect: "hip" }],
      [name, { ...row, dialect: "cuda" }],
    ]),
  ),
  ...OPENCL,
  ...MPI,
};

export const MKL_BLAS: Table = Object.fromEntries(
  BLAS.flatMap(([routines, , operands]) => Object.entries(work(routines, operands))),
);

const ON_A_HANDLE = /^((cu|hip)(blas|sparse|solver(Dn|Sp))|cudnn)[A-Z]/;
const NPP = /^npp[is][A-Z]\w*_\d/;
const NO_WORK =
  /Create|Destroy|Get|Set(?!_)|Init|Query|Check|Error|Status|Descr|[bB]uffer(Size|Host)|Malloc|Lt|Xt|Backend|Logger/;

/** The row of a function of those libraries that has none of its own: it is work, on memory that its types suggest. */
export function familyRow(name: string): Row | undefined {
  const npp = NPP.test(name);
  if (!(npp || ON_A_HANDLE.test(name)) || NO_WORK.test(name)) return undefined;
  const dialect = name.startsWith("hip") ? "hip" : "cuda";
  const place = !npp ? { handle: 0 } : name.endsWith("_Ctx") ? { context: -1 } : { global: true };
  return { does: "work", dialect, ...place, reads: [], writes: [], guessed: true };
}

export const LIBRARY_HANDLE_TYPE =
  /^((cu|hip)(blas|sparse|solver(Dn|Sp)?|dnn)Handle_t|(cu|hip)fftHandle|(cu|hip)randGenerator_t|cl_kernel)$/;
export const DEVICE_POINTER_MODE = /_POINTER_MODE_DEVICE$/;
/** The attribute of a kernel that is a limit. */
export const LIMIT_ATTRIBUTE = /MaxDynamicShared|MAX_DYNAMIC_SHARED/;
