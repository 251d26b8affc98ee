records = files('records.c')
replies = files('reply.c', '../../src/device/queries.c')
pretence = declare_dependency(
  sources: [records, replies, files('pretend.c')],
  compile_args: '-D_GNU_SOURCE',
  include_directories: [public_headers, private_headers],
  dependencies: [opencl, cc.find_library('dl', required: false)],
)

device_tests = {
  'facts': [records, anywarp_internal],
  'discovery': [[records, 'reply.c'], anywarp_internal],
  'probe': ['fake_driver.c', [pretence, anywarp]],
  'ordering': ['fake_driver.c', [pretence, anywarp]],
  'sort_plans': ['fake_driver.c', [pretence, anywarp]],
  'group_plans': ['fake_driver.c', [pretence, anywarp]],
  'residency': ['fake_driver.c', [pretence, anywarp_internal]],
  'group_limits': ['fake_driver.c', [pretence, anywarp]],
  'lost_stores': [[], anywarp_internal],
  'occupancy': [[], anywarp_internal],
  'no_f64': [[], [pretence, anywarp]],
}
foreach name, parts : device_tests
  test(
    name.replace('_', ' '),
    executable('test-' + name, 'test_@0@.c'.format(name), parts[0], dependencies: [parts[1], cmocka]),
    suite: 'devices',
    timeout: 120,
  )
endforeach
test('loader', python, args: [files('test_loader.py'), info], suite: 'devices')

# For the suites widths, targets and races.
executable('rehearse', 'rehearse.c', 'fake_driver.c', dependencies: [pretence, conformance])
shared_module(
  'disguise',
  'disguise.c',
  name_prefix: '',
  c_args: '-DMODEL_PATH="@0@"'.format(meson.current_source_dir() / 'amd_model.cl'),
  dependencies: pretence,
)

# For the suite drivers.
shared_module(
  'outline_gathers',
  'outline_gathers.c',
  name_prefix: '',
  c_args: '-D_GNU_SOURCE',
  include_directories: [public_headers, private_headers],
)
