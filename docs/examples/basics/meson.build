examples += {
  'first': files('first.c'),
  'tutorial': files('tutorial.c'),
  'views': files('views.c'),
  'shared-queue': files('shared_queue.c'),
}

# It takes a file, so tests/tools runs it.
line_index = executable('line-index', 'line_index.c', dependencies: anywarp)
