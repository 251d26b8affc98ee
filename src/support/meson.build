sources += files(
  'arena.c',
  'error.c',
  'hash.c',
  'os.c',
  'text.c',
)
