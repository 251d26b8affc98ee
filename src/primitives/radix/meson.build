sources += files(
  'buckets.c',
  'passes.c',
  'radix_sort.c',
  'shared.c',
)
