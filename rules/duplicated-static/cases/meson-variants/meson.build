project('blas', 'c')
parts = []
foreach precision : ['float', 'double']
  parts += static_library(precision, 'axpy.c', c_args: ['-Dreal=' + precision, '-Daxpy=axpy_' + precision])
endforeach
library('blas', link_whole: parts)
