runner = declare_dependency(
  sources: files('runner.c'),
  compile_args: '-D_GNU_SOURCE',
  dependencies: cmocka,
)
interposer = declare_dependency(sources: files('interposer.c'), dependencies: [pretence, threads])

# The harness alone, for programs that link the library's insides.
harness = declare_dependency(
  sources: files('../conformance/harness/numbers.c', '../conformance/harness/trial.c'),
  include_directories: harness_headers,
  dependencies: [anywarp_internal, libm],
)

released_tuning = declare_dependency(
  compile_args: '-DRELEASED_TUNING="@0@"'.format(meson.current_source_dir() / 'released_tuning.txt'),
)

runtime_tests = {
  'arguments': [runner, conformance, interposer],
  'files': [runner, harness, pretence],
  'fuzz': [runner, harness],
  'host_outputs': [runner, harness],
  'lifetimes': [runner, conformance, interposer],
  'nests': [runner, conformance],
  'queues': [runner, harness, pretence],
  'transfers': [runner, conformance, interposer],
  'tuning': [runner, harness, released_tuning],
  'warm_up': [runner, harness],
}
foreach name, needs : runtime_tests
  test(
    name,
    executable('test-' + name, name + '.c', dependencies: needs),
    # PoCL then lists two devices.
    env: name == 'lifetimes' ? {'POCL_DEVICES': 'pthread pthread'} : {},
    suite: 'runtime',
    timeout: 300,
  )
endforeach

# `tools/check faults` runs this on every family.
test(
  'failures',
  executable('test-failures', 'failures.c', dependencies: [cmocka, conformance, interposer]),
  args: ['reduce/sum:u32', 'scan/inclusive:u32', 'select/pipeline', 'sort/pairs:u32', 'transfer/', 'svm/', 'foreign/'],
  suite: 'runtime',
  timeout: 300,
)

# `tools/check faults` runs a sample of all cases in this way.
foreach limit, name : {'1': 'column-reduce/order', '12': 'sort/padding', '64': 'scan/in-order'}
  test(
    'work-group limit ' + limit,
    conform,
    args: ['--quick', '--max-length', '20000', '--path', 'multi-pass', '--max-group-size', limit, name],
    suite: 'runtime',
    timeout: 300,
  )
endforeach

test(
  'look-back on one thread',
  conform,
  args: ['--quick', '--device', 'cpu', '--path', 'single-pass', '--width', '64', 'scan/in-order'],
  env: {'POCL_MAX_PTHREAD_COUNT': '1'},
  suite: 'runtime',
  timeout: 300,
)

# The cases of context/ alone, which is all that `tools/check sanitize` needs to find data races.
executable(
  'test-threads',
  files('../conformance/contracts/context.c', '../conformance/harness/fixtures.c'),
  c_args: '-Dcontext_suite=runtime_suite',
  dependencies: [runner, harness],
  build_by_default: false,
)

test(
  'fork',
  executable('test-fork', 'fork.c', dependencies: [cmocka, anywarp]),
  suite: 'runtime',
  timeout: 300,
)

test(
  'mapped',
  executable('test-mapped', 'mapped.c', dependencies: [runner, harness]),
  env: {'POCL_MEMORY_LIMIT': '1'},
  suite: 'runtime',
  timeout: 300,
)
