row_sets += {'limits': files('limits.c')}
