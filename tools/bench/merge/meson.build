row_sets += {'merge': files('rows.c')}
peer_sources += files('peers.cu')
