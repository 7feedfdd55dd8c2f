"""`okf learn guide`"""

import click

from mkdocs_okf.learn.agents.requests import prompt


@click.command()
def guide() -> None:
    """Print a SKILL.md that teaches an agent to drive a workspace. Save it among its skills."""
    click.echo(prompt("SKILL"), nl=False)
