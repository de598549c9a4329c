- id: fencelint
  name: fencelint
  description: Finds missing ordering and sharing hazards in CUDA, HIP, SYCL and threaded C and C++.
  entry: fencelint check
  language: node
  files: (?i)\.(c|cc|cpp|cxx|c\+\+|cu|hip|h|hh|hpp|hxx|h\+\+|cuh|inc|inl|ipp|tpp|tcc)$
  # Each run reads the whole project for context, so one run for all the files is the fastest.
  require_serial: true
