examples += {'first': files('first.c')}

# It takes a file, so tests/tools runs it.
line_index = executable('line-index', 'line_index.c', dependencies: anywarp)
