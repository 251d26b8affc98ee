sources += files('matrix.c', 'multiply.c', 'transpose.c', 'tridiagonal.c')
