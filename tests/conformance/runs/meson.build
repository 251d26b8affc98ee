foreach name : ['view', 'item', 'move', 'query', 'runs', 'partition']
  suites += {name: files(name + '.c')}
endforeach
