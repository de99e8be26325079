"""What the `serve` command adds to `blockfall.serving`, and the names that 0.1.0 had here."""
