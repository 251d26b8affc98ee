sources += files(
  'arena.c',
  'bulk_copy.c',
  'error.c',
  'hash.c',
  'os.c',
  'text.c',
)
