"""What outlasts one build while `mkdocs serve` runs."""

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig

from mkdocs_okf.host import theme
from mkdocs_okf.host.build import Build
from mkdocs_okf.host.garbage_collector import Collector
from mkdocs_okf.host.options import Options
from mkdocs_okf.host.progress import Progress
from mkdocs_okf.host.snapshots import Snapshots, read_bundles
from mkdocs_okf.search.index import Indexer


class PluginState:
    build: Build
    env: Environment

    def __init__(self) -> None:
        self.serving = False
        self.indexer = Indexer()
        self.collector = Collector()
        self._snapshots: Snapshots = {}
        self._is_one_whole_build = False

    def start(self, command: str, *, dirty: bool) -> None:
        self.serving = command == "serve"
        self._is_one_whole_build = not (self.serving or dirty)
        self.collector.relax()
        if self._is_one_whole_build:
            self.collector.hold()

    def before_pages(self) -> None:
        if self._is_one_whole_build:
            self.build.render_bodies()
            self.collector.settle()

    def stop(self) -> None:
        self.indexer.cancel()
        self.collector.restore()

    def start_build(self, options: Options, config: MkDocsConfig) -> None:
        """Bundles are read before MkDocs empties site_dir, so a wrong path costs no site."""
        progress = Progress()
        snapshots = self.read(options, config, progress)
        self.indexer.cancel()
        theme.install(config)
        self.build = Build(options, config, snapshots, progress)

    def read(self, options: Options, config: MkDocsConfig, progress: Progress) -> Snapshots:
        self._snapshots = read_bundles(options, config, self._snapshots, progress, self.serving)
        return self._snapshots
