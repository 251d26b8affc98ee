# An example checks its own result, and runs as a test with no arguments.
examples = [
  'start/first',
  'start/tutorial',
  'start/views',
  'search_text/best_matches',
  'query_tables/count_distinct',
  'query_tables/join',
  'query_tables/masked_row_sums',
  'query_tables/query',
  'query_tables/remove_flagged',
  'generate_text/sampling',
  'search_graphs/bfs',
  'process_geometry/splat',
  'process_geometry/voxel_shells',
  'process_geometry/weld',
  'simulate/conjugate_gradients',
  'simulate/particles',
  'write_kernels/bvh',
  'write_kernels/denoise',
  'write_kernels/own_kernels',
  'write_kernels/ray_tracer',
  'write_kernels/subdivision',
  'integrate/application',
  'integrate/shared_queue',
]
# Where the examples in write_kernels/ find their .cl files.
source_dir = '-DSOURCE_DIR="@0@/"'.format(meson.current_source_dir() / 'write_kernels')

foreach example : examples
  name = example.split('/')[1].replace('_', '-')
  program = executable(name, example + '.c', c_args: source_dir, dependencies: [anywarp, libm])
  test(name, program, suite: 'examples', workdir: meson.current_build_dir(), timeout: 300)
endforeach

# These two take a file. tests/tools runs the first.
line_index = executable('line-index', 'search_text/line_index.c', dependencies: anywarp)
test(
  'common-words',
  find_program('search_text/test_common_words.sh'),
  args: executable('common-words', 'search_text/common_words.c', dependencies: anywarp),
  suite: 'examples',
  timeout: 300,
)
