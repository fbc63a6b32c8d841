"""Every step of each command fails once. `make test-faults` runs it all."""
