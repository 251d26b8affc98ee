sources += files(
  'amd_rows.c',
  'answers.c',
  'backends.c',
  'choose.c',
  'discover.c',
  'facts.c',
  'names.c',
  'occupancy.c',
  'queries.c',
  'tuning.c',
  'vet.c',
)
