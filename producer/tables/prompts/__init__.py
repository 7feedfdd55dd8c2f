"""What a model is told, one Markdown file a task."""

from importlib.resources import files


def instructions(task: str) -> str:
    return "\n".join(
        (files(__name__) / f"{name}.md").read_text("utf-8") for name in (task, "rules")
    )
