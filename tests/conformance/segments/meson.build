suites += {'segmented_sums': files('segmented_sums.c', 'layouts.c')}
foreach name : ['histogram', 'segmented_sort', 'sparse', 'spread']
  suites += {name: files(name + '.c')}
endforeach
