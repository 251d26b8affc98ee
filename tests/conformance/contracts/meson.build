suites += {
  'reproducible': files('reproducible.c'),
  'large': files('large.c', '../harness/formulas.c'),
}
