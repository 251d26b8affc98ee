row_sets += {'text': files('text.c')}

divsufsort = dependency('libdivsufsort', required: false)
if divsufsort.found()
  bench_dependencies += divsufsort
  bench_arguments += '-DBENCH_HAS_DIVSUFSORT'
endif
