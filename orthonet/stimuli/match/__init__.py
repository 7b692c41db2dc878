"""Pseudowords matched to the words of an experiment."""
