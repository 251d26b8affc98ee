suites += {'merge': files('merge.c', 'sorted.c')}
foreach name : ['search', 'sort_forms', 'top']
  suites += {name: files(name + '.c')}
endforeach
