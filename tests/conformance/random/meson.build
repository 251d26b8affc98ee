suites += {'random': [files('random.c', 'serial.c'), embed_source.process('generator.cl')]}
