"""What every stage uses of the machine: a cache on disk, progress in the terminal, and processes."""
