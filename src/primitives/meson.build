sources += files(
  'accumulator.c',
  'chain.c',
  'in_place.c',
  'memory.c',
  'reduce.c',
  'scan.c',
  'select.c',
  'sort.c',
  'transform.c',
)

subdir('radix')
subdir('limits')
subdir('kernels')
subdir('random')
subdir('runs')
subdir('merge')
subdir('segments')
subdir('text')
subdir('tables')
subdir('dense')
subdir('streams')
