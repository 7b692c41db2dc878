"""The paper's nonwords, by substitution or scrambling."""
