suites += {'streams': files('streams.c'), 'host_access': files('host_access.c')}
