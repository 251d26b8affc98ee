# Each directory adds to `examples` a program's name and its files. An example checks its own
# result, and runs as a test with no arguments.
examples = {}
subdir('basics')
subdir('runs')
subdir('merge')
subdir('segments')
subdir('kernels')

example_programs = {}
foreach name, example_files : examples
  program = executable(name, example_files, dependencies: [anywarp, libm])
  example_programs += {name: program}
  test(name, program, suite: 'examples', workdir: meson.current_build_dir(), timeout: 300)
endforeach
