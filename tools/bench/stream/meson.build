row_sets += {'stream': files('large.c')}
bench_dependencies += threads

if get_option('peers').enabled() and add_languages('cpp', native: false, required: false)
  openmp = dependency('openmp', language: 'cpp', required: false)
  if openmp.found()
    bench_arguments += '-DBENCH_HAS_PARALLEL_SORT'
    bench_dependencies += declare_dependency(
      link_with: static_library('parallel-sort', 'parallel_sort.cpp', dependencies: openmp),
    )
  endif
endif
