# Each family has its rows and drawn primitives in NAME.c, and may have peers in NAME.cu.
families = [
  'transform',
  'reduce',
  'scan',
  'select',
  'query',
  'runs',
  'search',
  'merge',
  'sort',
  'sort_by_two',
  'partition',
  'segments',
  'matrix',
  'top',
  'nth',
  'histogram',
  'group',
  'sparse',
  'dense',
  'hash',
  'list',
  'random',
  'text',
  'kernel',
  'pipeline',
  'app_bfs',
  'app_bvh',
  'app_query',
  'app_sampling',
  'app_splat',
]
fs = import('fs')
row_sets = {}
peer_sources = files('harness/peer.cu')
foreach name : families
  row_sets += {name: files(name + '.c')}
  peer_sources += fs.exists(name + '.cu') ? files(name + '.cu') : []
endforeach
peer_libraries = ['cudart', 'cublas', 'curand', 'cusparse']

bench_dependencies = []
bench_arguments = []
divsufsort = dependency('libdivsufsort', required: false)
if divsufsort.found()
  bench_dependencies += divsufsort
  bench_arguments += '-DBENCH_HAS_DIVSUFSORT'
endif

# These two add rows whose peers are C++.
subdir('boost')
subdir('stream')

set_list = ''
bench_sources = [
  files(
    'harness/catalogue.c',
    'harness/dice.c',
    'harness/distributions.c',
    'harness/draw_text.c',
    'harness/items.c',
    'harness/job.c',
    'harness/main.c',
    'harness/measure.c',
    'harness/offsets.c',
    'harness/order.c',
    'harness/peer_job.c',
    'harness/ranking.c',
    'harness/testbed.c',
    'harness/sums.c',
    'harness/sweep.c',
    'harness/tune.c',
    'harness/turns.c',
  ),
  embed_source.process('kernel.cl', '../../docs/examples/write_kernels/bvh.cl'),
]
foreach name, set_files : row_sets
  set_list += ' EACH(@0@)'.format(name)
  bench_sources += set_files
endforeach
configure_file(output: 'row_sets.h', configuration: {'BENCH_ROW_SETS(EACH)': set_list})

nvcc = find_program('nvcc', required: false)
if get_option('peers').enabled() and nvcc.found()
  cuda_libraries = fs.parent(nvcc.full_path()) / '..' / 'lib64'
  bench_arguments += '-DBENCH_HAS_PEERS'
  cccl = get_option('cccl')
  if cccl != '' and not (fs.is_absolute(cccl) and fs.exists(cccl / 'cub' / 'cub.cuh'))
    error('-Dcccl: "@0@" is not the absolute path of a folder that holds cub/cub.cuh'.format(cccl))
  endif
  bench_sources += generator(
    nvcc,
    output: '@BASENAME@.o',
    depfile: '@BASENAME@.d',
    arguments: [
      '-O3', '-std=c++17', '-arch=' + get_option('peer_arch'), '-Xcompiler=-fPIC',
      '-Xfatbin=-compress-all', '-I', meson.current_source_dir() / 'harness',
      '-MD', '-MF', '@DEPFILE@', '-c', '@INPUT@', '-o', '@OUTPUT@',
    ] + (cccl != '' ? ['-I', cccl] : []),
  ).process(peer_sources, preserve_path_from: meson.current_source_dir())
  foreach name : peer_libraries
    bench_dependencies += cc.find_library(name, dirs: cuda_libraries)
  endforeach
  bench_dependencies += declare_dependency(link_args: '-lstdc++')
else
  bench_sources += files('harness/no_peer.c')
endif

bench = executable(
  'anywarp-bench',
  bench_sources,
  c_args: bench_arguments,
  include_directories: ['harness', '../../docs'],
  dependencies: [cli, conformance, bench_dependencies],
  install: true,
  install_rpath: tool_rpath,
)
