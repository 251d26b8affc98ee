sources += files(
  'buckets.c',
  'few.c',
  'passes.c',
  'radix_sort.c',
  'shared.c',
)
