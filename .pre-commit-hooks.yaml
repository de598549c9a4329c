- id: fencelint
  name: fencelint
  description: Stops a commit that brings a new GPU or threading hazard into any file.
  entry: fencelint check --since HEAD
  language: node
  # A deletion or a change to the build can make a finding, and pre-commit passes no deleted files.
  pass_filenames: false
  always_run: true

- id: fencelint-files
  name: fencelint (all findings in the given files)
  description: Reports the GPU and threading hazards in the given files, old and new.
  entry: fencelint check
  language: node
  files: (?i)\.(c|cc|cpp|cxx|c\+\+|cu|hip|h|hh|hpp|hxx|h\+\+|cuh|inc|inl|ipp|tpp|tcc)$
  # Each run reads the whole project for context, so one run for all the files is the fastest.
  require_serial: true
