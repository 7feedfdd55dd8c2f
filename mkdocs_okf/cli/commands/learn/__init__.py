"""`okf learn`"""

import click

from mkdocs_okf.cli.lazy_group import LazyGroup

_COMMANDS = {
    "start": "Make a workspace for a batch of tasks.",
    "trust": "Allow a workspace's scorer to run.",
    "run": "Have an agent or a model play every role, until the last round ends.",
    "report": "Measure the retained skill's gain on the test tasks.",
    "next": "Print the open requests as JSON, for an outside agent.",
    "record": "Take the replies to requests, or a score given by hand.",
    "guide": "Print the skill that teaches an agent `next` and `record`.",
    "retry": "Score what the scorer failed on, and reopen what the agent crashed on.",
    "feedback": "Put your own words in the wiki.",
    "status": "Show where learning stands, and how each round ended.",
    "export": "Write the retained skills as folders with a SKILL.md.",
}


@click.group(cls=LazyGroup, package=__name__, summaries=_COMMANDS)
def learn() -> None:
    """Turn an agent's experience into a bundle of lessons, and a skill that has passed a gate."""
