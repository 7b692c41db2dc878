"""Sweeps: many trainings or probe splits, here or on a cluster."""
