sources += files(
  'answers.c',
  'backends.c',
  'choose.c',
  'discover.c',
  'facts.c',
  'names.c',
  'queries.c',
  'tuning.c',
)
