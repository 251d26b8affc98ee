# The name in each file's SUITE(), and the file.
suites = {
  'view': 'expr/view.c',
  'svm': 'expr/svm.c',
  'item': 'expr/item.c',
  'padding': 'expr/padding.c',
  'function': 'expr/function.c',
  'effects': 'expr/effects.c',
  'columns': 'expr/columns.c',
  'grid': 'expr/grid.c',
  'transform': 'transform/transform.c',
  'move': 'transform/move.c',
  'reduce': 'reduce.c',
  'scan': 'scan.c',
  'select': 'select.c',
  'query': 'query.c',
  'runs': 'runs.c',
  'search': 'search.c',
  'merge': 'merge/merge.c',
  'disorder': 'merge/disorder.c',
  'sort_radix': 'sort/radix.c',
  'sort_bucket': 'sort/bucket.c',
  'sort_forms': 'sort/forms.c',
  'partition': 'partition/partition.c',
  'multisplit': 'partition/multisplit.c',
  'segmented_sums': 'segments/sums.c',
  'segmented_sort': 'segments/sort.c',
  'even_segments': 'segments/even.c',
  'spans': 'segments/spans.c',
  'matrix_sums': 'segments/matrix.c',
  'patches': 'segments/patches.c',
  'spread': 'segments/spread.c',
  'top': 'top.c',
  'nth': 'nth.c',
  'histogram': 'histogram.c',
  'group': 'group.c',
  'group_methods': 'group_methods.c',
  'sparse': 'sparse.c',
  'dense': 'dense/dense.c',
  'tridiagonal': 'dense/tridiagonal.c',
  'hash': 'hash.c',
  'list': 'list.c',
  'random': 'random/random.c',
  'text_sorting': 'text/sorting.c',
  'text_transforms': 'text/transforms.c',
  'compression': 'text/compression.c',
  'text_in_place': 'text/in_place.c',
  'collectives': 'kernel/collectives.c',
  'launch': 'kernel/launch.c',
  'parameters': 'kernel/parameters.c',
  'foreign': 'kernel/foreign.c',
  'kernel_files': 'kernel/files.c',
  'stream': 'stream/stream.c',
  'host_access': 'stream/host_access.c',
  'transfers': 'stream/transfers.c',
  'context': 'contracts/context.c',
  'refusals': 'contracts/refusals.c',
  'spoiled': 'contracts/spoiled.c',
  'waits': 'contracts/waits.c',
  'scratch': 'contracts/scratch.c',
  'reproducible': 'contracts/reproducible.c',
  'accuracy': 'contracts/accuracy.c',
  'shapes': 'contracts/shapes.c',
  'narrowing': 'contracts/narrowing.c',
  'short_outputs': 'contracts/short_outputs.c',
  'porting': 'contracts/porting.c',
  'large': 'contracts/large.c',
}
helpers = files(
  'contracts/sum_forms.c',
  'harness/driver_faults.c',
  'harness/fixtures.c',
  'harness/formulas.c',
  'harness/layouts.c',
  'harness/numbers.c',
  'harness/plan.c',
  'harness/sorted.c',
  'harness/trial.c',
  'kernel/references.c',
  'random/serial.c',
  'text/prose.c',
  'text/reference.c',
  'text/samples.c',
  'text/stream_reference.c',
)

embed_source = generator(
  python,
  arguments: [meson.current_source_dir() / 'harness/embed.py', '@INPUT@'],
  output: '@BASENAME@_source.c',
  capture: true,
)
embedded_sources = embed_source.process(
  'kernel/collectives.cl',
  'kernel/foreign.cl',
  'kernel/launch.cl',
  'kernel/parameters.cl',
  'random/generator.cl',
)

suite_list = ''
suite_sources = []
foreach name, file : suites
  suite_list += ' EACH(@0@)'.format(name)
  suite_sources += file
endforeach

configure_file(output: 'suites.h', configuration: {'CONFORMANCE_SUITES(EACH)': suite_list})

harness_headers = include_directories('harness', '.')
conformance = declare_dependency(
  link_with: static_library(
    'conformance',
    suite_sources,
    helpers,
    embedded_sources,
    include_directories: harness_headers,
    dependencies: [anywarp, libm],
  ),
  include_directories: harness_headers,
  dependencies: [anywarp, libm],
)
