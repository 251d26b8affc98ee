sources += files(
  'histogram.c',
  'host_memory.c',
  'memory.c',
  'reduce.c',
  'scan.c',
  'select.c',
  'sort.c',
  'transform.c',
)
