suites += {
  'context': files('context.c'),
  'refusals': files('refusals.c'),
  'reproducible': files('reproducible.c'),
  'accuracy': files('accuracy.c', 'sum_forms.c'),
  'narrowing': files('narrowing.c'),
  'scratch': files('scratch.c'),
  'spoiled': files('spoiled.c'),
  'waits': files('waits.c'),
  'large': files('large.c', '../harness/formulas.c'),
}
