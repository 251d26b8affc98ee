cli = declare_dependency(
  link_with: static_library('cli', 'common/cli.c', dependencies: anywarp),
  include_directories: '.',
  dependencies: anywarp,
)

# Installed tools find the library beside them, wherever the prefix is.
tool_rpath = '$ORIGIN/../' + get_option('libdir')

info = executable(
  'anywarp-info',
  'info.c',
  dependencies: cli,
  install: true,
  install_rpath: tool_rpath,
)

conform = executable(
  'anywarp-conform',
  'conform.c',
  dependencies: [cli, conformance],
  install: true,
  install_rpath: tool_rpath,
)

subdir('bench')
subdir('soak')
