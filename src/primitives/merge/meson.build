sources += files('engine.c', 'join.c', 'merge.c', 'merge_sort.c', 'search.c', 'top.c')
