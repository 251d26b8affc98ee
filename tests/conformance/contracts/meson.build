suites += {
  'context': files('context.c'),
  'refusals': files('refusals.c'),
  'reproducible': files('reproducible.c'),
  'scratch': files('scratch.c'),
  'spoiled': files('spoiled.c'),
  'waits': files('waits.c'),
  'large': files('large.c', '../harness/formulas.c'),
}
