foreach name : ['view', 'item', 'padding', 'function', 'move', 'query', 'runs', 'partition', 'effects', 'porting']
  suites += {name: files(name + '.c')}
endforeach
