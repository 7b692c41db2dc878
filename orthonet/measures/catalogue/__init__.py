"""The measures. Every file here is found by the registry."""
