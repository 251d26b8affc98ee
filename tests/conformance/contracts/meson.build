suites += {
  'context': files('context.c'),
  'refusals': files('refusals.c'),
  'reproducible': files('reproducible.c'),
  'scratch': files('scratch.c'),
  'large': files('large.c', '../harness/formulas.c'),
}
