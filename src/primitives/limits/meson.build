sources += files('fixed_tree.c', 'piece_sort.c')
