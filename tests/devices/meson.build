records = files('records.c')
pretence = declare_dependency(
  sources: files('pretend.c', '../../src/device/queries.c'),
  compile_args: '-D_GNU_SOURCE',
  include_directories: private_headers,
  dependencies: cc.find_library('dl', required: false),
)

executable('rehearse', 'rehearse.c', 'understudy.c', records, dependencies: [pretence, conformance])

shared_module(
  'disguise',
  'disguise.c',
  records,
  name_prefix: '',
  c_args: '-DMODEL_PATH="@0@"'.format(meson.current_source_dir() / 'amd_model.cl'),
  include_directories: public_headers,
  dependencies: [pretence, opencl],
)
