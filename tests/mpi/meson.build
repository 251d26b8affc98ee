if not mpi.found()
  subdir_done()
endif

# `tools/check mpi` runs it. Its messages are short, so that long ones' pieces are tested.
executable(
  'test-mpi',
  'ranks.c',
  'failing_mpi.c',
  mpi_sources,
  c_args: '-DAWI_MESSAGE_BYTES=1000',
  include_directories: private_headers,
  dependencies: [conformance, mpi],
)

executable('mpi-sort', '../../docs/examples/integrate/mpi_sort.c', dependencies: anywarp_mpi)
