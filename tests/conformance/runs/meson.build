foreach name : ['view', 'item', 'move', 'query', 'runs', 'partition', 'effects', 'porting']
  suites += {name: files(name + '.c')}
endforeach
