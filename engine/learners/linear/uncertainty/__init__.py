"""How sure an unpenalised linear model can be of its coefficients: standard errors, tests and intervals."""
