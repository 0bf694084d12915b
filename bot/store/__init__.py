"""All SQL: the ledger, the history, backups and whole campaigns as files."""
