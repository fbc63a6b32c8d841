"""The Singer target's job: messages in, objects out."""
