row_sets += {'runs': files('runs.c'), 'query': files('query.c'), 'move': files('move.c')}
peer_sources += files('peers.cu')
