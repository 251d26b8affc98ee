sources += files('engine.c', 'merge.c')
