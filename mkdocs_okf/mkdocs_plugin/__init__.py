"""Everything that talks to MkDocs."""
