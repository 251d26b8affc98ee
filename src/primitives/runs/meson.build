sources += files(
  'by_key.c',
  'extremes.c',
  'find.c',
  'move.c',
  'partition.c',
  'strips.c',
  'unique.c',
)
