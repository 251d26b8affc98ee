sources += files(
  'arguments.c',
  'build.c',
  'estimate.c',
  'launch.c',
  'signature.c',
  'types.c',
)
