sources += files('distribution.c', 'random.c')
