"""Adds to a bundle what git knows about its reviews."""

from dataclasses import replace

from mkdocs_okf.bundle.bundle import Bundle, History
from mkdocs_okf.history.git import HistoryError, NoRepositoryError, Repository, checkout_of
from mkdocs_okf.history.past import Past
from mkdocs_okf.history.reviews import needs_history, read_history
from mkdocs_okf.trust.reliance import direct_reliance
from mkdocs_okf.workers import workers_for


def with_history(
    bundle: Bundle, *, in_parallel: bool, as_of: tuple[Repository, str] | None = None
) -> Bundle:
    """`as_of` gives the repository and the commit, for a bundle that is a copy of an old one."""
    concepts = [concept for concept in bundle.concepts.values() if concept.meta.verified]
    if not concepts or not (as_of or checkout_of(bundle.root)):
        return bundle
    sources = direct_reliance(bundle)
    count = sum(needs_history(bundle, concept, sources) for concept in concepts)
    if not count:
        return bundle
    try:
        repository, ref = as_of or (Repository.around(bundle.root), "HEAD")
        if repository.is_shallow:
            raise HistoryError("this clone is shallow; run `git fetch --unshallow`.")
        if (head := repository.commit(ref)) is None:
            return bundle
        workers = workers_for(count) if in_parallel else 1
        history = read_history(Past(repository, bundle, head), bundle, sources, workers)
    except NoRepositoryError:
        return bundle
    except HistoryError as error:
        history = History(gap=str(error))
    return replace(bundle, history=history)
