# What changed since a review.
in_page: What changed since the review
in_source: What changed in the source {link}
in_embed: What changed in {link}, which it embeds
author:
  by: Changed by {actor} on {date}.
  at: Changed on {date}.
  uncommitted: The change is not committed, and names no author.
in_embeds: Its own text is the same.
only_file: That is only the change in its file, because {why}
not_compared: "{file} is new or binary, or was not compared."
unknown: "The change can't be shown: {why}"
nothing: The page says what it said when it was reviewed. Only its formatting or its dates have changed.
unseen: "The change is in a part of the file that the page does not show:"
in_comment: The change is in a private comment, which this site does not show.
code: "In {file}:"
image: The image {file} has changed.
moved: The file was moved from {file}, which changed its title or where its links lead.
other: The text is the same, but a file that it names is missing or different.
unchanged:
  blocks: {one: "{count} unchanged part", other: "{count} unchanged parts"}
  rows: "{count} unchanged rows"
  items: "{count} unchanged items"
