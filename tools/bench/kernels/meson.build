row_sets += {'tiles': [files('tiles.c'), embed_source.process('tiles.cl')]}
peer_sources += files('peers.cu')
