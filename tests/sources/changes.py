"""Asks what has changed under a page of the bundle `kb`."""

from pathlib import Path

from mkdocs_okf.project.project import Project

SIGN = "verify kb {} --by human:lead"


def verdict(id_="a"):
    return Project.open(Path("kb")).judged().verdicts[id_]


def changed(id_="a"):
    """The names of its changed sources. One that can't be named is None."""
    return [each.source and each.source.name for each in verdict(id_).source_changes]


def further_up(id_="a"):
    """The way to each change."""
    return [(*each.via, each.path) for each in verdict(id_).causes_of("relies-on-changed")]
