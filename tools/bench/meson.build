# Each directory adds to `row_sets` the name in a ROWS() and its files, and to the rest what its
# peers need.
row_sets = {}
peer_sources = files('peer.cu')
peer_libraries = ['cudart']
bench_dependencies = []
bench_arguments = []
subdir('core')
subdir('limits')
subdir('kernels')
subdir('random')
subdir('runs')
subdir('merge')
subdir('segments')
subdir('text')
subdir('tables')
subdir('dense')
subdir('boost')
subdir('streams')

set_list = ''
bench_sources = files('catalogue.c', 'main.c', 'measure.c', 'tune.c')
foreach name, set_files : row_sets
  set_list += ' EACH(@0@)'.format(name)
  bench_sources += set_files
endforeach
configure_file(output: 'row_sets.h', configuration: {'BENCH_ROW_SETS(EACH)': set_list})

nvcc = find_program('nvcc', required: false)
if get_option('peers').enabled() and nvcc.found()
  cuda_libraries = import('fs').parent(nvcc.full_path()) / '..' / 'lib64'
  bench_arguments += '-DBENCH_HAS_PEERS'
  bench_sources += generator(
    nvcc,
    output: '@BASENAME@.o',
    depfile: '@BASENAME@.d',
    arguments: [
      '-O3', '-std=c++17', '-arch=' + get_option('peer_arch'), '-Xcompiler=-fPIC',
      '-I', meson.current_source_dir(), '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
    ],
  ).process(peer_sources, preserve_path_from: meson.current_source_dir())
  foreach name : peer_libraries
    bench_dependencies += cc.find_library(name, dirs: cuda_libraries)
  endforeach
  bench_dependencies += declare_dependency(link_args: '-lstdc++')
else
  bench_sources += files('no_peer.c')
endif

bench = executable(
  'anywarp-bench',
  bench_sources,
  c_args: bench_arguments,
  dependencies: [cli, conformance, bench_dependencies],
  install: true,
  install_rpath: tool_rpath,
)
