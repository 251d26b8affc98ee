sources += files(
  'histogram.c',
  'memory.c',
  'reduce.c',
  'scan.c',
  'select.c',
  'sort.c',
  'transform.c',
)
