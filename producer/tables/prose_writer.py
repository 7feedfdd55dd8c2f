"""A model as one run uses it. Whatever goes wrong with it, the run goes on to write the facts."""

import hashlib
import json
import re
from collections.abc import Callable, Collection, Mapping
from importlib.resources import files
from typing import Any, TypeVar

from pydantic import BaseModel, Field

from mkdocs_okf.edit.markup import JOINERS, with_names
from producer.models import BudgetSpentError, ModelError
from producer.models.structured_client import StructuredClient
from producer.run import ProducerRun
from producer.tables.facts import Table
from producer.tables.grounding import prose_fault

Reply = TypeVar("Reply", bound=BaseModel)
Kept = TypeVar("Kept")

INPUT = "input"
"""The key in a memo that holds the hash of what the model was shown."""
SENTENCE, PARAGRAPH = 300, 1500

_PROMPTS = files("producer.tables") / "prompts"


def at_most(items: int) -> Any:
    """Tells a small model where a list ends, or it runs on. A longer list is still read."""
    return Field(json_schema_extra={"maxItems": items})


class ReplyCheck:
    """Goes through one reply, and collects why parts of it can't be used."""

    def __init__(self, known: Collection[str]) -> None:
        self._known = known
        self.faults: list[str] = []

    def passes(self, part: str, fault: str | None) -> bool:
        if fault:
            self.faults.append(f"{part} {fault}.")
        return not fault

    def plain(self, part: str, text: str, longest: int = SENTENCE) -> str:
        """On one line, or empty if it fails."""
        return self._checked(part, text, longest).replace("`", "")

    def markdown(self, part: str, text: str, longest: int = SENTENCE) -> str:
        """One paragraph in which only names are marked up, or empty if it fails."""
        return with_names(self._checked(part, text, longest))

    def _checked(self, part: str, text: str, longest: int) -> str:
        seen = "".join(c if c.isprintable() or c in JOINERS else " " for c in text)
        text = " ".join(seen.split())
        return text if self.passes(part, prose_fault(text, self._known, longest)) else ""


class ProseWriter:
    def __init__(self, client: StructuredClient, run: ProducerRun, sample_rows: int) -> None:
        """`sample_rows` is how many rows of each table the model is shown."""
        self.name, self.sample_rows = client.name, sample_rows
        self.is_stopped = False
        self._client, self._run = client, run

    def hash_of(self, material: object) -> str:
        """Without the instructions, so that a new release rewrites nothing."""
        return hashlib.sha256(json.dumps([self.name, material]).encode()).hexdigest()[:16]

    def ask(
        self,
        subject: str,
        task: str,
        material: Mapping[str, object],
        shape: type[Reply],
        known: Collection[str],
        vet: Callable[[Reply, ReplyCheck], Kept],
    ) -> Kept | None:
        """What `vet` keeps of the last reply. None if there was no reply to vet."""

        def faults(reply: Reply) -> list[str]:
            vet(reply, check := ReplyCheck(known))
            return check.faults

        prompts = [(_PROMPTS / f"{name}.md").read_text("utf-8") for name in (task, "rules")]
        text = json.dumps(material, ensure_ascii=False, default=str)
        try:
            answer = self._client.ask("\n".join(prompts), text, shape, faults)
        except ModelError as error:
            self.is_stopped = True
            report = self._run.notice if isinstance(error, BudgetSpentError) else self._run.fail
            report(f"{error} From {subject} on, this run writes only facts.")
            return None
        if answer.value is None:
            self._run.fail(f"{subject}: The model gave no usable reply. {' '.join(answer.faults)}")
            return None
        kept = vet(answer.value, check := ReplyCheck(known))
        for fault in dict.fromkeys(check.faults):
            self._run.notice(f"{subject}: Left out of the model's reply: {fault}")
        return kept


def described(table: Table) -> Mapping[str, object]:
    """A table as a model is shown it."""
    columns = [
        _filled(name=name, type=column.type, repeated=column.repeated, comment=column.comment)
        for name, column in table.all_columns()
    ]
    keys = [
        {"columns": key.columns, "table": str(key.table), "referred": key.referred}
        for key in table.foreign_keys
    ]
    return _filled(
        name=table.name,
        sql_name=table.sql_name,
        comment=table.comment,
        columns=columns,
        primary_key=table.primary_key,
        foreign_keys=keys,
        definition=table.definition,
        details=dict(table.details),
    )


def without_fence(sql: str) -> str:
    """Without the code fence that models like to put around a query."""
    match = re.fullmatch(r"\s*```\w*\n(.*)```\s*", sql, re.S)
    return (match[1] if match else sql).strip()


def _filled(**values: object) -> Mapping[str, object]:
    return {key: value for key, value in values.items() if value}
