sources += files(
  'histogram.c',
  'histogram_call.c',
  'reduce.c',
  'scan.c',
  'sort.c',
  'sparse.c',
  'spread.c',
  'walk.c',
)
