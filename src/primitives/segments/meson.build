sources += files('histogram.c', 'histogram_call.c')
