cmocka = dependency('cmocka', required: get_option('tests'))
if not cmocka.found()
  subdir_done()
endif

conformance_test = executable('test-conformance', 'conformance.c', dependencies: [conformance, cmocka])
conformance_shards = 12
foreach shard : range(conformance_shards)
  test(
    'conformance @0@'.format(shard + 1),
    conformance_test,
    args: [shard.to_string(), conformance_shards.to_string()],
    suite: 'conformance',
    timeout: 900,
  )
endforeach

subdir('devices')
subdir('runtime')
subdir('text')
subdir('tools')
subdir('mpi')
