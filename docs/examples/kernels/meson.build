configure_file(
  output: 'source_dir.h',
  configuration: {'SOURCE_DIR': '"@0@/"'.format(meson.current_source_dir())},
)

examples += {
  'own-kernels': files('own_kernels.c'),
  'particles': files('particles.c'),
  'ray-tracer': files('ray_tracer.c'),
  'denoise': files('denoise.c'),
  'conjugate-gradients': files('conjugate_gradients.c'),
  'subdivision': files('subdivision.c'),
}
