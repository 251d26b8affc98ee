foreach name : ['view', 'item', 'move', 'query', 'runs', 'partition', 'effects']
  suites += {name: files(name + '.c')}
endforeach
