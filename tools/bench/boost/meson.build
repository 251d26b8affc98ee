row_sets += {'boost': files('rows.c')}

if not get_option('peers').enabled() or not add_languages('cpp', native: false, required: false)
  subdir_done()
endif

boost = dependency('boost', required: false)
if boost.found()
  bench_arguments += '-DBENCH_HAS_BOOST'
  bench_dependencies += declare_dependency(
    link_with: static_library(
      'boost-peers',
      'boost_peers.cpp',
      include_directories: '../harness',
      dependencies: [anywarp, boost],
      override_options: ['warning_level=0', 'cpp_std=c++14'],
    ),
  )
endif
