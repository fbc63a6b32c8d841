"""Seeded Singer inputs."""
