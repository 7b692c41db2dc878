"""From every row to the trials that are analysed. Each rule gives its trials a reason."""
