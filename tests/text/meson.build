divsufsort = dependency('libdivsufsort', required: false)
real_files = executable(
  'test-real-files',
  'real_files.c',
  c_args: '-DHAS_DIVSUFSORT=@0@'.format(divsufsort.found().to_int()),
  dependencies: [anywarp, cmocka, divsufsort],
)

# Prose, source code and machine code.
test(
  'real files',
  real_files,
  args: [files('../../docs/compression.md', '../../include/anywarp/view.h'), conformance_test],
  suite: 'text',
  timeout: 300,
)
