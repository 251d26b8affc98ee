suites += {'dense': files('dense.c')}
