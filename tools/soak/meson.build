soak = executable('anywarp-soak', 'forms.c', 'main.c', 'scene.c', dependencies: [cli, conformance])
