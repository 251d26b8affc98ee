sources += files(
  'arena.c',
  'error.c',
  'hash.c',
  'os.c',
  'process.c',
  'text.c',
)
