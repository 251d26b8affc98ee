examples += {
  'count-distinct': files('count_distinct.c'),
  'remove-flagged': files('remove_flagged.c'),
}
