# Give the bundle's folder in `args`, followed by any options. docs/ci.md has an example.
- id: okf-check
  name: okf check
  description: Fail on errors in an Open Knowledge Format bundle.
  entry: okf check --tracked
  args: [.]
  language: python
  pass_filenames: false
  always_run: true  # deleting a file breaks links too
- id: okf-index
  name: okf index
  description: Bring the index.md files of an Open Knowledge Format bundle up to date.
  entry: okf index --tracked
  args: [.]
  language: python
  pass_filenames: false
  always_run: true
