project(
  'anywarp',
  'c',
  version: '0.1.0',
  license: 'MIT',
  meson_version: '>=0.61',
  default_options: ['c_std=c11', 'warning_level=3', 'buildtype=debugoptimized'],
)

cc = meson.get_compiler('c')
if cc.sizeof('void *') < 8
  error('anywarp needs a 64-bit target: it takes lengths, sizes and addresses to be 64 bits wide')
elif host_machine.endian() != 'little'
  error('anywarp needs a little-endian target, as it shares items with little-endian devices')
endif
python = find_program('python3')
opencl = dependency('OpenCL')
threads = dependency('threads')
libm = cc.find_library('m', required: false)
kernel_dir = get_option('datadir') / 'anywarp' / 'cl'

add_project_arguments(
  '-D_POSIX_C_SOURCE=200809L',
  cc.get_supported_arguments(
    '-Wshadow',
    '-Wconversion',
    '-Wstrict-prototypes',
    '-Wmissing-prototypes',
    '-Wcast-qual',
    '-Wformat=2',
    '-Wundef',
    '-Wvla',
    '-Wwrite-strings',
    '-Wno-missing-field-initializers',
    # Enums name our integer constants, so they meet floats as any integer does.
    '-Wno-enum-float-conversion',
  ),
  language: 'c',
)
if host_machine.system() == 'windows'
  # MinGW's isnan() and its kin trip this warning.
  add_project_arguments(cc.get_supported_arguments('-Wno-float-conversion'), language: 'c')
endif

subdir('include')
subdir('cl')
subdir('src')

if get_option('tools').disable_auto_if(meson.is_subproject()).allowed()
  subdir('tests/conformance')
  subdir('tools')
  subdir('docs')
  subdir('tests')
endif
