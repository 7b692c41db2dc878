"""Reliability, ANOVA, regressions and mixed models: tables in, results out."""
