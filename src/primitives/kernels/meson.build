sources += files(
  '../../device/occupancy.c',
  'arguments.c',
  'build.c',
  'launch.c',
  'estimate.c',
  'signature.c',
)
