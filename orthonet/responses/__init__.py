"""From what an experiment program wrote to a row for each trial."""
