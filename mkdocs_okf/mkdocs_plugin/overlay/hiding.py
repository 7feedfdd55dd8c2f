"""Takes hidden pages out of MkDocs's files, before any other plugin sees them."""

from datetime import datetime

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import Files

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.bundle.model import TargetKind
from mkdocs_okf.mkdocs_plugin.ordinary_pages import named_by_config
from mkdocs_okf.site.mounts import Mount
from mkdocs_okf.trust.policy import Policy, publish
from mkdocs_okf.trust.verdicts import judge


def remove_hidden(
    files: Files, config: MkDocsConfig, mount: Mount, docs: Bundle, policy: Policy, now: datetime
) -> None:
    """With the images and other files that only they refer to."""
    if policy == Policy():
        return
    wanted = named_by_config(config, mount, docs.assets)
    publication = publish(docs, judge(docs, now), policy, now, wanted)
    targets = (target for path in publication.hidden for _, target in docs.links[path])
    assets = {target.path for target in targets if target.kind is TargetKind.ASSET}
    for path in publication.hidden | (assets - publication.assets):
        if file := files.get_file_from_path(path):
            files.remove(file)
