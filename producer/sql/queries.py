"""What SQLAlchemy doesn't reflect, or gets wrong. Each query is given by kind of database."""

import sqlite3

_CLASSES = "FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace"
_THE_TABLE = "nspname = :schema AND relname = :name"

PLAIN_SEARCH_PATH = {"postgresql": "SELECT set_config('search_path', 'public', true)"}
"""Keys, views and types leave out the schema of whatever is on the path."""

SCHEMA_COMMENT = {
    "postgresql": """SELECT obj_description(oid, 'pg_namespace') FROM pg_namespace
        WHERE nspname = :schema"""
}

STATEMENT = {"sqlite": "SELECT sql FROM sqlite_master WHERE name = :name AND type != 'trigger'"}

DECLARED_TYPES = {
    "sqlite": "SELECT name, type FROM pragma_table_xinfo(:name)",
    "postgresql": f"""SELECT attname, format_type(atttypid, atttypmod) {_CLASSES}
        JOIN pg_attribute ON attrelid = c.oid WHERE {_THE_TABLE}""",
}
"""SQLAlchemy gives the nearest type that it knows, and none for one from an extension."""

UNIQUE_COLUMNS = {
    "sqlite": """SELECT i.name, c.name FROM pragma_index_list(:name) i, pragma_index_info(i.name) c
        WHERE i."unique" AND NOT i.partial AND i.origin != 'pk' ORDER BY i.name, c.seqno""",
    "postgresql": f"""SELECT indexrelid, attname {_CLASSES} JOIN pg_index ON indrelid = c.oid
        CROSS JOIN unnest(indkey) WITH ORDINALITY AS k (number, place)
        LEFT JOIN pg_attribute ON attrelid = c.oid AND attnum = number
        WHERE {_THE_TABLE} AND indisunique AND indisvalid AND NOT indisprimary
        AND indpred IS NULL AND place <= indnkeyatts ORDER BY indexrelid, place""",
}
"""Of each unique index that covers every row. An expression has NULL for its column."""

PARTITION_KEYS = {
    "postgresql": f"""SELECT relname, pg_get_partkeydef(c.oid) {_CLASSES}
        WHERE nspname = :schema AND relkind = 'p'"""
}

DERIVED_KEYS = {
    "postgresql": f"""SELECT conname {_CLASSES} JOIN pg_constraint ON conrelid = c.oid
        WHERE {_THE_TABLE} AND conparentid != 0"""
}
"""A foreign key to a partitioned table is repeated for each partition."""

PARTS = {"postgresql": f"SELECT relname {_CLASSES} WHERE nspname = :schema AND relispartition"}
"""Partitions, which come and go, and the storage of a virtual table such as a full-text index."""
if sqlite3.sqlite_version_info >= (3, 37):
    PARTS["sqlite"] = "SELECT name FROM pragma_table_list WHERE type = 'shadow'"
