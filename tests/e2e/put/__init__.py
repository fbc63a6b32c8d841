"""End-to-end tests of `sakia put`, and of signing in."""
