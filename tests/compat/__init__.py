"""What was written against a release, or stored with one, works with every later release.

`d6364a3/` was written by the code at that commit, and is never regenerated or reformatted. If a
test here fails, mend the code. A later release gets a folder of its own.

signed/        Pages given to `okf verify`, `deprecate` and `index`; policies/hours was then edited.
okf.json       From a build of signed/ at `NOW`.
receipt.json   From `okf run` on signed/ and the database in shop.sql.
produced/      From `okf produce sql` on that database; tables/orders was then edited and signed.
workspace/     From `okf learn` with scripted replies and bin/score.py, stopped in round 3 of 3.
skill/         From `okf learn export --replace`, which also wrote backup/. The path in
               backup/1.json was shortened.
released.yml   The commands, options, URLs and Python names.

The tests use only public interfaces and no helper from another folder, so that no refactoring has
to touch them.
"""
