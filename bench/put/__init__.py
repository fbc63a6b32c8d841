"""The rows of `sakia put`."""
