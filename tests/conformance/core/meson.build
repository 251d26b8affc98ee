foreach name : ['transform', 'reduce', 'scan', 'select', 'sort', 'buckets']
  suites += {name: files(name + '.c')}
endforeach
