tool_env = environment({'PYTHONDONTWRITEBYTECODE': '1'})
tool_env.set('ANYWARP_BUILD', meson.project_build_root())
tool_env.set('ANYWARP_EXPECTED_VERSION', meson.project_version())

foreach name : ['command_lines', 'kernel_files', 'line_index', 'manual']
  test(
    name.replace('_', ' '),
    python,
    args: [files('test_@0@.py'.format(name)), '-v'],
    env: tool_env,
    depends: [info, conform, bench, soak, line_index],
    suite: 'tools',
    timeout: 300,
  )
endforeach
