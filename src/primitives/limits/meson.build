sources += files('fixed_tree.c')
