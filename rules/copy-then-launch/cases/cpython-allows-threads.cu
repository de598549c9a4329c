#include <Python.h>
__constant__ float g;
__global__ void k(float* v) { *v *= g; }
static PyObject* run(PyObject*, PyObject* args) { float x; size_t v; PyArg_ParseTuple(args, "kf", &v, &x);
  Py_BEGIN_ALLOW_THREADS
  cudaMemcpyToSymbol(g, &x, 4); // expect: copy-then-launch
  k<<<1, 1>>>((float*)v);
  Py_END_ALLOW_THREADS
  Py_RETURN_NONE; }
static PyMethodDef methods[] = {{"run", run, METH_VARARGS, ""}, {0}};
static PyModuleDef def = {PyModuleDef_HEAD_INIT, "m", 0, -1, methods};
PyMODINIT_FUNC PyInit_m() { return PyModule_Create(&def); }
