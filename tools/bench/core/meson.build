row_sets += {'streams': files('streams.c'), 'sort': files('sort.c')}
peer_sources += files('peers.cu')
