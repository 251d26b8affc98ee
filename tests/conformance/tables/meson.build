foreach name : ['hash', 'list_rank', 'multisplit']
  suites += {name: files(name + '.c')}
endforeach
