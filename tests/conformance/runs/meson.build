foreach name : ['view', 'item']
  suites += {name: files(name + '.c')}
endforeach
