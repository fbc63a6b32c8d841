"""End-to-end tests of `sakia run` and the commands around it."""
