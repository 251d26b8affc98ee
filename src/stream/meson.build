sources += files(
  'one_pass.c',
  'pieces.c',
  'sort.c',
)
