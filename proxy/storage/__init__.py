"""The SQLite or PostgreSQL database that the vault and the audit trail share."""
