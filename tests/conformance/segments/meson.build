foreach name : ['histogram']
  suites += {name: files(name + '.c')}
endforeach
