"""What `--fast` does with numbers."""
