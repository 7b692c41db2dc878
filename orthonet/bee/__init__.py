"""Itzhak and Levy's SpellingBee studies."""
