sources += files(
  'each.c',
  'hash_build.c',
  'hash_find.c',
  'hash_table.c',
  'list_rank.c',
  'multisplit.c',
)
