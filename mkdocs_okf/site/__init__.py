"""The plan of a site as plain data, and the templates that draw it. It needs no MkDocs."""
