# Each directory adds to `suites` the name in a SUITE(), and its files.
suites = {}
subdir('core')
subdir('contracts')
subdir('kernels')
subdir('random')
subdir('runs')
subdir('merge')
subdir('segments')
subdir('text')
subdir('tables')
subdir('dense')
subdir('streams')

suite_list = ''
suite_sources = []
foreach name, suite_files : suites
  suite_list += ' EACH(@0@)'.format(name)
  suite_sources += suite_files
endforeach

configure_file(output: 'suites.h', configuration: {'CONFORMANCE_SUITES(EACH)': suite_list})

harness_headers = include_directories('harness', '.')
conformance = declare_dependency(
  link_with: static_library(
    'conformance',
    files('harness/fixtures.c', 'harness/numbers.c', 'harness/plan.c', 'harness/trial.c'),
    suite_sources,
    include_directories: harness_headers,
    dependencies: [anywarp, libm],
  ),
  include_directories: harness_headers,
  dependencies: [anywarp, libm],
)
