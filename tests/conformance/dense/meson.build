suites += {'dense': files('dense.c'), 'tridiagonal': files('tridiagonal.c')}
