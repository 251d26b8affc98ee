sources += files('sort.c', 'stream.c', 'sweeps.c')
