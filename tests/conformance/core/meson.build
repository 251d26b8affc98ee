foreach name : ['transform', 'reduce', 'scan', 'select', 'sort']
  suites += {name: files(name + '.c')}
endforeach
