row_sets += {'hash': files('hash.c'), 'lists': files('lists.c')}
peer_sources += files('peers.cu')
