/** How MATLAB, Octave and Python call into C and C++. Each runs one call at a time, Python while it holds the GIL. */

export const MATLAB_GATEWAY = /^([mM]exFunction|DEFUN_DLD)$/;
/** The macros and functions that list what a Python module offers. */
export const PYTHON_MODULE =
  /^(PYBIND11_(EMBEDDED_)?MODULE|NB_MODULE|BOOST_PYTHON_MODULE|PyInit_\w+|pybind11_init_\w+)$/;
export const PYTHON_MODULE_TYPE = /^(py|pybind11|nb|nanobind)::module_?$/;
/** What a function that CPython calls returns. */
export const PYTHON_OBJECT = "PyObject";
/** Every binding in C or C++ holds one of these. */
export const INTERPRETER_WORDS: readonly string[] =
  "mexFunction MexFunction DEFUN_DLD PYBIND11_MODULE PYBIND11_EMBEDDED_MODULE NB_MODULE BOOST_PYTHON_MODULE pybind11 nanobind PyObject PyMODINIT_FUNC gil_scoped_release Py_BEGIN_ALLOW_THREADS".split(
    " ",
  );
export const RELEASES_GIL: readonly string[] = ["gil_scoped_release", "Py_BEGIN_ALLOW_THREADS", "PyEval_SaveThread"];
