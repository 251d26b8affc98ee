embedded_kernels = custom_target(
  'embedded kernels',
  output: ['embedded_kernels.c', 'kernels.id'],
  command: [python, files('../tools/build/embed_kernels.py'), meson.current_source_dir(), '@OUTPUT@'],
  build_always_stale: true,
  install: true,
  install_dir: [false, kernel_dir],
)

install_subdir('.', install_dir: kernel_dir, strip_directory: true, exclude_files: 'meson.build')
