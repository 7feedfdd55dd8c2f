"""What outlasts one build while `mkdocs serve` runs."""

from jinja2 import Environment
from mkdocs.config.defaults import MkDocsConfig

from mkdocs_okf.config import OkfConfig
from mkdocs_okf.site import theme
from mkdocs_okf.site.build import Build
from mkdocs_okf.site.collector import Collector
from mkdocs_okf.site.progress import Progress
from mkdocs_okf.site.reading import Readings, read_bundles
from mkdocs_okf.site.search.index import Indexer


class Run:
    build: Build
    env: Environment

    def __init__(self) -> None:
        self.serving = False
        self.indexer = Indexer()
        self.collector = Collector()
        self._readings: Readings = {}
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

    def start_build(self, options: OkfConfig, config: MkDocsConfig) -> None:
        """Bundles are read before MkDocs empties site_dir, so a wrong path costs no site."""
        progress = Progress()
        readings = self.read(options, config, progress)
        self.indexer.cancel()
        theme.install(config)
        self.build = Build(options, config, readings, progress)

    def read(self, options: OkfConfig, config: MkDocsConfig, progress: Progress) -> Readings:
        self._readings = read_bundles(options, config, self._readings, progress, self.serving)
        return self._readings
