row_sets += {
  'histogram': files('histogram.c'),
  'segments': files('segments.c', 'offsets.c'),
  'sparse': files('sparse.c'),
}
peer_sources += files('segment_peers.cu', 'sparse_peers.cu')
peer_libraries += ['cusparse']
