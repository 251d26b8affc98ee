suites += {'merge': files('merge.c', 'sorted.c')}
