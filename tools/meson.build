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
  'conform/main.c',
  'conform/watch.c',
  dependencies: [cli, conformance],
  install: true,
  install_rpath: tool_rpath,
)

report = configure_file(
  input: 'report.sh',
  output: 'anywarp-report',
  configuration: {'version': meson.project_version()},
  install_dir: get_option('bindir'),
)

subdir('bench')
subdir('soak')
