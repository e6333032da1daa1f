"""Run by Alembic on the caller's connection, so a migration and its record commit together."""

from alembic import context

context.configure(connection=context.config.attributes["connection"], transactional_ddl=True)
with context.begin_transaction():
    context.run_migrations()
