suites += {'streams': files('streams.c')}
