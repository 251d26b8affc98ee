embed_source = generator(
  python,
  arguments: [meson.current_source_dir() / 'embed.py', '@INPUT@'],
  output: '@BASENAME@_source.c',
  capture: true,
)

suites += {
  'collectives': [files('collectives.c', 'references.c'), embed_source.process('collectives.cl')],
  'launch': [files('launch.c'), embed_source.process('launch.cl')],
  'parameters': [files('parameters.c'), embed_source.process('parameters.cl')],
  'kernel_files': files('files.c'),
}
