sources += files(
  'passes.c',
  'radix_sort.c',
  'shared.c',
)
