row_sets += {'dense': files('dense.c')}
peer_sources += files('dense_peers.cu')
peer_libraries += ['cublas', 'cusparse']
