examples += {
  'join': files('join.c'),
  'weld': files('weld.c'),
  'best-matches': files('best_matches.c'),
}

test(
  'common-words',
  find_program('test_common_words.sh'),
  args: executable('common-words', 'common_words.c', dependencies: anywarp),
  suite: 'examples',
  timeout: 300,
)
