"""A dbt project as its manifest has it: what gets a page, and how those things are related."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from datetime import datetime
from urllib.parse import quote

from mkdocs_okf.trust.verdicts import resolve_now
from producer.dbt.artifacts import Artifacts, Node, Owner
from producer.dbt.env_values import EnvValues
from producer.dbt.project_files import ProjectFiles
from producer.dbt_links import DBT_SCHEME

BUILT = ("model", "seed", "snapshot")
FOLDERS = {
    kind: f"{kind}s"
    for kind in ("model", "seed", "snapshot", "source", "metric", "exposure", "macro")
}


class Project:
    def __init__(self, artifacts: Artifacts) -> None:
        manifest, about = artifacts.manifest, artifacts.manifest.metadata
        self.files = ProjectFiles(artifacts.folder, about.project_name)
        without_env = EnvValues(manifest, self.files).removed_from
        nodes = {
            **manifest.nodes,
            **manifest.sources,
            **manifest.metrics,
            **manifest.exposures,
            **manifest.semantic_models,
            **manifest.saved_queries,
            **manifest.unit_tests,
            **{k: v for k, v in manifest.macros.items() if v.package_name == about.project_name},
        }
        self.nodes: Mapping[str, Node] = {id_: without_env(node) for id_, node in nodes.items()}
        self.adapter = about.adapter_type
        built_in = ("dbt", "dbt_postgres", "dbt_spark", f"dbt_{about.adapter_type}")
        self._macros = {k: v for k, v in manifest.macros.items() if v.package_name not in built_in}
        given = artifacts.run_results.args.vars if artifacts.run_results else {}
        self.given_variables = given if isinstance(given, dict) else {}
        """By `--vars`."""
        self.shown = {
            id_: node
            for id_, node in sorted(self.nodes.items())
            if node.resource_type in FOLDERS and node.docs.show
        }
        packages = (node.package_name for node in self.shown.values())
        self.name = about.project_name or next(packages, "project")
        self.tests: defaultdict[str, list[Node]] = defaultdict(list)
        """By the id of what they test."""
        for _, test in sorted(self.nodes.items()):
            if test.resource_type in ("test", "unit_test"):
                for id_ in _subjects(test):
                    self.tests[id_].append(test)
        self._groups = {group.name: without_env(group) for group in manifest.groups.values()}
        self.origin = f"{DBT_SCHEME}{quote(self.name, safe='')}"

    def resource(self, id_: str) -> str:
        return f"{self.origin}/{quote(id_)}"

    def parents(self, node: Node) -> list[str]:
        """The nearest that have a page, through any that have none, such as semantic models."""
        found = {
            id_ for each in (node, *self.unlisted_above(node)) for id_ in each.depends_on.nodes
        }
        found |= {macro.unique_id for macro in self.macros_called(node)}
        return sorted(id_ for id_ in found - {node.unique_id} if id_ in self.shown)

    def unlisted_above(self, node: Node) -> list[Node]:
        """What it depends on that has no page, up to the nearest pages."""
        found, waiting = {node.unique_id}, [node]
        while waiting:
            ids = waiting.pop().depends_on.nodes
            new = {id_ for id_ in ids if id_ in self.nodes and id_ not in self.shown} - found
            found |= new
            waiting += (self.nodes[id_] for id_ in new)
        return [self.nodes[id_] for id_ in sorted(found - {node.unique_id})]

    def macros_called(self, node: Node) -> list[Node]:
        """At any depth, from the project or a package. Not those of dbt or its adapter."""
        found, waiting = {node.unique_id}, [node]
        while waiting:
            new = (set(waiting.pop().depends_on.macros) & self._macros.keys()) - found
            found |= new
            waiting += (self._macros[id_] for id_ in new)
        return [self._macros[id_] for id_ in sorted(found - {node.unique_id})]

    def owners(self, node: Node) -> tuple[str, ...]:
        meta, group = node.meta | node.config.meta, self._groups.get(node.config.group)
        given = [meta.get("owner"), meta.get("owners"), node.owner, group and group.owner]
        return tuple(dict.fromkeys(name for each in given for name in _names(each)))

    def successor(self, node: Node) -> str | None:
        """The latest version if that is a later one, or else the next."""
        stem = node.unique_id.removesuffix(f".v{node.version}")
        versions = (each for id_, each in self.shown.items() if id_.startswith(f"{stem}.v"))
        later = [each for each in versions if _order(each.version) > _order(node.version)]
        best = min(
            later, key=lambda e: (e.version != node.latest_version, _order(e.version)), default=None
        )
        return best.unique_id if best and node.version else None


def title_of(node: Node) -> str:
    """As dbt's own messages have it."""
    if node.resource_type == "source":
        return f"{node.source_name}.{node.name}"
    return f"{node.name}.v{node.version}" if node.version else node.name


def is_past_deprecation(node: Node, now: datetime) -> bool:
    return node.deprecation_date is not None and resolve_now(node.deprecation_date) <= now


def _subjects(test: Node) -> Sequence[str]:
    """A test of a source has no `attached_node`, and names the source after any other."""
    if test.attached_node:
        return [test.attached_node]
    if test.resource_type == "unit_test":
        return test.depends_on.nodes[:1]
    sources = [id_ for id_ in test.depends_on.nodes if id_.startswith("source.")]
    return sources[-1:] if test.test_metadata and sources else test.depends_on.nodes


def _names(owner: object) -> Iterator[str]:
    if isinstance(owner, Owner):
        yield from _names(owner.name or owner.email)
    elif isinstance(owner, dict):
        yield from _names(owner.get("name") or owner.get("email"))
    elif isinstance(owner, list):
        yield from (name for each in owner for name in _names(each))
    elif isinstance(owner, str) and owner.strip():
        yield " ".join(owner.split())


def _order(version: str) -> tuple[float, str]:
    """A version is a number as a rule, and may be any text."""
    return float(version) if version.replace(".", "", 1).isdecimal() else float("inf"), version
