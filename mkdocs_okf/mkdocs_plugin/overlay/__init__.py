"""`overlay: true`: MkDocs renders docs_dir as it always did, and its pages gain trust."""
