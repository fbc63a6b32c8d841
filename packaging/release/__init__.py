"""Makes the tarball and the wheel from a finished build."""
