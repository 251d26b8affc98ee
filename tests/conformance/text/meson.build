suites += {
  'text_sorting': files('sorting.c', 'prose.c', 'reference.c', 'samples.c'),
  'text_transforms': files('transforms.c'),
  'compression': files('compression.c', 'stream_reference.c'),
  'text_in_place': files('in_place.c'),
}
