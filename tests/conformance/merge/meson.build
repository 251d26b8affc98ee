suites += {'merge': files('merge.c', 'sorted.c')}
foreach name : ['disorder', 'search', 'sort_forms', 'top']
  suites += {name: files(name + '.c')}
endforeach
