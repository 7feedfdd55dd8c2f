"""A site in other forms: `okf.json`, `llms.txt`, Markdown, a docs folder and one file."""
