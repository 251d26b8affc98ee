# Meson's own search for MPI misses MPICH.
mpi = dependency('mpich', 'ompi-c', required: get_option('mpi'))
if not mpi.found()
  subdir_done()
endif

mpi_sources = files('open.c', 'sort.c', 'splitters.c', 'sums.c', 'team.c')
libanywarp_mpi = both_libraries(
  'anywarp-mpi',
  mpi_sources,
  c_args: '-DAW_BUILDING_LIBRARY',
  include_directories: private_headers,
  dependencies: [anywarp, mpi],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  soversion: major_version,
  install: true,
  install_rpath: '$ORIGIN',
)
install_headers('../../include/anywarp-mpi.h')

anywarp_mpi = declare_dependency(link_with: libanywarp_mpi, dependencies: [anywarp, mpi])
meson.override_dependency('anywarp-mpi', anywarp_mpi)

import('pkgconfig').generate(
  libanywarp_mpi,
  description: 'anywarp over the ranks of an MPI communicator; build with mpicc',
  requires: libanywarp,
)
