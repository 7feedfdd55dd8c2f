"""The site for programs: `okf.json`, `llms.txt`, and each concept as Markdown."""
