# A user's project, which tools/suites/install builds.
project('user', 'c')

executable('sort', 'sort.c', dependencies: dependency('anywarp'))
