"""What dbt's results and catalog say of the warehouse, as far as they are about this manifest."""

from collections.abc import Iterator
from datetime import datetime
from math import inf

from mkdocs_okf.trust.verdicts import resolve_now
from producer.dbt.artifacts import Artifacts, Catalog, Node, Relation, Results, WarehouseColumn
from producer.dbt.project import Project

DEFAULT_TARGET = "default"
DOCS_COMMAND = "`dbt docs generate --no-compile`"

_BUILDING = ("build", "test", "retry", "run", "seed", "snapshot")
_SUCCEEDED = ("success", "warn")  # dbt 2 calls a build so that succeeded with a warning


class Warehouse:
    def __init__(self, artifacts: Artifacts, project: Project) -> None:
        self._project, self._catalog = project, artifacts.catalog
        self._run = run = artifacts.run_results
        self._invocation = artifacts.manifest.metadata.invocation_id
        self._reported = {each.unique_id: each for each in run.results} if run else {}
        self._fault = run and self._fault_of(run)
        self._relations = self._catalog.nodes | self._catalog.sources if self._catalog else {}
        self.ran_at = time_of(run)
        self.target = (run.args.target or DEFAULT_TARGET) if run and not self._fault else None

    def notices(self) -> Iterator[str]:
        nodes = self._project.shown.values()
        if self._fault:
            yield f"run_results.json {self._fault}. Run `dbt build`, and then only {DOCS_COMMAND}."
        elif count := sum(map(self.is_newer, nodes)):
            yield f"{count:,} of the resources changed after the tests ran. Run `dbt build`."
        if count := sum(n.unique_id in self._relations and not self.relation(n) for n in nodes):
            yield (
                f"catalog.json is from before the build, or from another target, so it was not "
                f"used for {count:,} of the pages. Run {DOCS_COMMAND} after `dbt build`."
            )

    def status(self, node: Node) -> str | None:
        """Of its build, or of a test. None if it did not really run."""
        result = None if self._fault else self._reported.get(node.unique_id)
        return result.status if result else None

    def was_built(self, node: Node) -> bool:
        """In these results, whatever has been edited since."""
        return self.status(node) in _SUCCEEDED

    def is_newer(self, node: Node) -> bool:
        """Than the results, as when it was edited and then only parsed. In doubt, it is."""
        if not (self._run and self.ran_at) or self._run.metadata.invocation_id == self._invocation:
            return False
        result = self._reported.get(node.unique_id)
        is_same = result and result.compiled_code and result.compiled_code == node.compiled_code
        parsed = inf if node.created_at is None else node.created_at
        return not is_same and parsed > self.ran_at.timestamp()

    def compiled_code(self, node: Node) -> str:
        """It may hold secrets, so it is never written. Most commands leave the manifest without."""
        result = None if self._fault or self.is_newer(node) else self._reported.get(node.unique_id)
        return node.compiled_code or (result.compiled_code if result else "")

    def relation(self, node: Node) -> Relation | None:
        """From the catalog, unless that describes an earlier table or another one."""
        found, listed_at = self._relations.get(node.unique_id), time_of(self._catalog)
        if not found or (
            self.was_built(node) and listed_at and self.ran_at and listed_at < self.ran_at
        ):
            return None
        place = found.metadata
        pairs = ((place.database, node.database), (place.schema_name, node.schema_name))
        return None if any(a and b and a.casefold() != b.casefold() for a, b in pairs) else found

    def columns(self, node: Node) -> list[WarehouseColumn]:
        """In order. Some warehouses give every name in upper case, and these are in lower."""
        found = self.relation(node)
        columns = sorted(found.columns.values(), key=lambda each: each.index) if found else []
        return [
            c.model_copy(update={"name": c.name.lower()}) if c.name.isupper() else c
            for c in columns
        ]

    def column_names(self, node: Node) -> tuple[str, ...]:
        """Without the fields of structs."""
        names = dict.fromkeys(column.name for column in self.columns(node))
        return tuple(name for name in names if name.rpartition(".")[0] not in names)

    def _fault_of(self, run: Results) -> str | None:
        """Why the results say nothing of the data."""
        # `dbt docs generate` and `dbt compile` call every test a success without running it.
        if run.args.which not in _BUILDING or run.args.empty or run.args.sample:
            command = f"dbt {run.args.which}".replace("generate", "docs generate")
            command += " --empty" if run.args.empty else " --sample" if run.args.sample else ""
            return (
                f"is from `{command}`, which tests {'only some' if run.args.sample else 'no'} data"
            )
        nodes = self._project.nodes
        named = [each for each in run.results if each.relation_name and each.unique_id in nodes]
        moved = sum(each.relation_name != nodes[each.unique_id].relation_name for each in named)
        return "is from another target than manifest.json" if 2 * moved > len(named) else None


def time_of(artifact: Results | Catalog | None) -> datetime | None:
    written = artifact and artifact.metadata.generated_at
    return resolve_now(written) if written else None
