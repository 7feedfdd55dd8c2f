"""What SQLAlchemy doesn't reflect, or gets wrong. Each query is given by kind of database."""

import sqlite3

_CLASSES = "FROM pg_class c JOIN pg_namespace n ON n.oid = c.relnamespace"
_THE_TABLE = "nspname = :schema AND relname = :name"


def _names(numbers: str, table: str) -> str:
    return f"""ARRAY(SELECT attname::text FROM unnest({numbers}) WITH ORDINALITY k (number, place)
        JOIN pg_attribute ON attrelid = {table} AND attnum = number ORDER BY place)"""


PLAIN_SEARCH_PATH = {"postgresql": "SELECT set_config('search_path', 'public', true)"}
"""Keys, views and types leave out the schema of whatever is on the path."""

DATABASE_NAME = {"postgresql": "SELECT current_database()"}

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

KEYS_OF_PARTITIONS = {
    "postgresql": f"""SELECT DISTINCT {_names("conkey", "conrelid")}, other_schema.nspname::text,
        other.relname::text, {_names("confkey", "confrelid")} {_CLASSES}
        CROSS JOIN pg_partition_tree(c.oid) AS part
        JOIN pg_constraint ON conrelid = part.relid AND contype = 'f' AND conparentid = 0
        JOIN pg_class other ON other.oid = coalesce(pg_partition_root(confrelid), confrelid)
        JOIN pg_namespace other_schema ON other_schema.oid = other.relnamespace
        WHERE n.nspname = :schema AND c.relname = :name ORDER BY 1, 2, 3"""
}

COLUMN_CHECKS = {
    "mariadb": """SELECT check_clause FROM information_schema.check_constraints
        WHERE constraint_schema = :schema AND table_name = :name AND level = 'Column'"""
}

PARTS = {"postgresql": f"SELECT relname {_CLASSES} WHERE nspname = :schema AND relispartition"}
"""Partitions, which come and go, and the storage of a virtual table such as a full-text index."""
if sqlite3.sqlite_version_info >= (3, 37):
    PARTS["sqlite"] = "SELECT name FROM pragma_table_list WHERE type = 'shadow'"
