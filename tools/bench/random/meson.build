row_sets += {'random': files('random.c')}
peer_sources += files('peers.cu')
peer_libraries += 'curand'
