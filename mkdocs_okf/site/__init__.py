"""The site: what each page holds, and how MkDocs comes to build it."""
