# llms.txt, and concepts as Markdown.
verdict: "**Verdict as of {date}: {verdict}.**"
undated_verdict: "**Verdict: {verdict}.**"
cut: The rest of the page is too long for the catalog.
fresh: due for a check on {date}
caused: "{warning}: {link}."
will_rely: It relies on {link}, which is not stale now, and is due for a check on {date}.
source_changed:
  review: "A source changed after the review: {link}."
  check: "A source changed after the last check: {link}."
  edit: "A source changed after the page was last edited: {link}."
no_tier: Not a concept, so never reviewed
unreadable: Its file or its frontmatter can't be read, so its status is unknown.
embedded: "From {link}:"
about: Each link leads to a concept as Markdown, which states at its top how far to trust it.
concepts: Concepts
folders: Folders
part: {one: "{first}", other: "{count} concepts, from {first} to {last}"}
data: Data
manifest: Every concept with its verdict and links, as JSON.
single_file:
  judged: Each page's verdict is as of {date}, and this file does not update itself.
  contents: Contents
  graph: Each dot is a concept, and leads to its page. A ring marks a warning.
