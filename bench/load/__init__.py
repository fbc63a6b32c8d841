"""The loader's job: objects through SQL into PostgreSQL."""
