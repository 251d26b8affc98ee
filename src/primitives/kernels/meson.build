sources += files(
  'arguments.c',
  'build.c',
  'launch.c',
  'estimate.c',
  'signature.c',
  'types.c',
)
