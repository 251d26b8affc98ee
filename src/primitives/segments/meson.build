sources += files(
  'histogram.c',
  'histogram_bins.c',
  'histogram_call.c',
  'histogram_levels.c',
  'reduce.c',
  'scan.c',
  'sort.c',
  'sparse.c',
  'spread.c',
  'walk.c',
)
