sources = []
subdir('support')
subdir('device')
subdir('runtime')
subdir('expr')
subdir('primitives')
subdir('kernel')
subdir('stream')
subdir('calls')

major_version = meson.project_version().split('.')[0]
private_headers = include_directories('.')
xxhash = dependency('libxxhash').partial_dependency(compile_args: true, includes: true)

libanywarp = both_libraries(
  'anywarp',
  sources,
  embedded_kernels[0],
  c_args: [
    '-DAW_BUILDING_LIBRARY',
    '-DAW_VERSION_TEXT="@0@"'.format(meson.project_version()),
    '-DAW_INSTALLED_KERNEL_DIR="@0@"'.format(get_option('prefix') / kernel_dir),
  ],
  include_directories: [public_headers, private_headers],
  dependencies: [opencl, threads, libm, xxhash],
  gnu_symbol_visibility: 'hidden',
  version: meson.project_version(),
  soversion: major_version,
  install: true,
)

anywarp = declare_dependency(
  link_with: get_option('default_library') == 'static' ? libanywarp.get_static_lib() : libanywarp,
  include_directories: public_headers,
  dependencies: opencl,
)
meson.override_dependency('anywarp', anywarp)

# For tests of the library's insides.
anywarp_internal = declare_dependency(
  link_with: libanywarp.get_static_lib(),
  include_directories: [public_headers, private_headers],
  dependencies: [opencl, threads, libm],
)

import('pkgconfig').generate(
  libanywarp,
  description: 'Parallel primitives for any OpenCL device',
  requires: 'OpenCL',
)

cmake_values = {
  'version': meson.project_version(),
  'major': major_version,
  'prefix': get_option('prefix'),
  'libdir': get_option('libdir'),
  'includedir': get_option('includedir'),
}
foreach name : ['anywarp-config', 'anywarp-config-version']
  configure_file(
    input: '../tools/build' / name + '.cmake.in',
    output: name + '.cmake',
    configuration: cmake_values,
    install_dir: get_option('libdir') / 'cmake' / 'anywarp',
  )
endforeach

subdir('mpi')
