subdir('examples')

help2man = find_program(
  'help2man',
  required: get_option('man').require(meson.can_run_host_binaries()),
)
summaries = {
  'anywarp-info': [info, 'list OpenCL devices and how anywarp uses them'],
  'anywarp-conform': [conform, 'check the primitives of anywarp on a device'],
  'anywarp-bench': [bench, 'time the primitives of anywarp on a device'],
  'anywarp-report': [report, 'write a report on a device for the maintainers of anywarp'],
}
foreach name, tool : help2man.found() ? summaries : {}
  custom_target(
    output: name + '.1',
    input: 'man.inc',
    command: [help2man, '--no-info', '--name', tool[1], '--include=@INPUT@', '-o', '@OUTPUT@', tool[0]],
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endforeach

doxygen = find_program('doxygen', required: false)
if doxygen.found()
  doxyfile = configure_file(
    input: 'Doxyfile.in',
    output: 'Doxyfile',
    configuration: {
      'version': meson.project_version(),
      'root': meson.project_source_root(),
      'output': meson.current_build_dir(),
      'strict': get_option('werror') ? 'FAIL_ON_WARNINGS' : 'NO',
    },
  )
  run_target('reference', command: [doxygen, doxyfile])
endif
