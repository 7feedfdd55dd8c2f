"""Reads a bundle's history when it is first needed, and remembers why if there is none."""

from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property

from mkdocs_okf.bundle.bundle import Bundle
from mkdocs_okf.history.git import HistoryError, NoRepositoryError, Repository, checkout_of
from mkdocs_okf.history.past import Past

NOT_COMMITTED = "no commit holds the version that was signed off; read the whole page."
SHALLOW = "this clone is shallow; run `git fetch --unshallow`."
_NO_REPOSITORY = "the bundle is not in a git repository; keep it in one to have a history."
_TURNED_OFF = "this site does not read git; set `history: true`."


class PastOnDemand:
    """Runs git only when it is first asked, and then only once."""

    def __init__(
        self, bundle: Bundle, *, is_on: bool, as_of: tuple[Repository, str] | None = None
    ) -> None:
        """`as_of` gives the repository and the commit, for a copy of an old bundle."""
        self._bundle, self._is_on, self._as_of = bundle, is_on, as_of
        self.why_not = ""
        """Once `past` has turned out to be None. It ends the sentence "There is no diff: …"."""
        self._is_cut_off = False
        self.is_unreadable = False
        """Whether there is a history all the same."""

    @cached_property
    def repository(self) -> Repository | None:
        if self._as_of and self._is_on:
            return self._as_of[0]
        self.why_not = _NO_REPOSITORY if self._is_on else _TURNED_OFF
        with self.noting_errors():
            if self._is_on and checkout_of(self._bundle.root):
                return Repository.around(self._bundle.root)
        return None

    @cached_property
    def past(self) -> Past | None:
        if repository := self.repository:
            self.why_not = NOT_COMMITTED
            with self.noting_errors():
                if head := repository.commit(self._as_of[1] if self._as_of else "HEAD"):
                    past = Past(repository, self._bundle, head)
                    self._is_cut_off = bool(past.cut_off)
                    return past
        return None

    @property
    def gap(self) -> str | None:
        """Why a history that was needed can't be read in full, and what to do."""
        return self.why_not if self.is_unreadable else SHALLOW if self._is_cut_off else None

    def require(self) -> Past:
        if self.past is None:
            raise HistoryError(self.why_not)
        return self.past

    @contextmanager
    def noting_errors(self) -> Iterator[None]:
        """An error of git's ends the block, and the history then counts as unreadable."""
        try:
            yield
        except NoRepositoryError:  # its message has the folder's path, which is not for a site
            self.why_not = _NO_REPOSITORY
        except HistoryError as error:
            self.why_not, self.is_unreadable, self.past = str(error), True, None
