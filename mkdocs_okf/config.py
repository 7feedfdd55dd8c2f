"""The plugin's options."""

from datetime import date, datetime

from mkdocs.config import config_options as c
from mkdocs.config.base import (
    BaseConfigOption,
    Config,
    ConfigErrors,
    ConfigWarnings,
    ValidationError,
)

from mkdocs_okf.bundle.findings import validate_rules
from mkdocs_okf.bundle.timestamps import parse_instant
from mkdocs_okf.mkdocs_plugin.options import BundleOptions, Options
from mkdocs_okf.trust.policy import Policy
from mkdocs_okf.trust.verdicts import Tier


class _Strict(Config):
    """MkDocs only warns of an unknown option, but a mistyped `drafts` would publish them."""

    def validate(self) -> tuple[ConfigErrors, ConfigWarnings]:
        known = sorted(name for name in dir(type(self)) if name in self and name[0] != "_")
        if unknown := [name for name in self if name not in known]:
            error = ValidationError(f"There is no such option; use one of {', '.join(known)}.")
            return [(unknown[0], error)], []
        return super().validate()


class _Instant(BaseConfigOption[datetime | None]):
    def run_validation(self, value: object) -> datetime | None:
        if value is None:
            return None
        try:
            return parse_instant(value.isoformat() if isinstance(value, date) else str(value))
        except ValueError as error:
            raise ValidationError(f"{value!r} {error}; write it as YYYY-MM-DD.") from error


class _Rules(BaseConfigOption[dict[str, str]]):
    def run_validation(self, value: object) -> dict[str, str]:
        if value is not None and not isinstance(value, dict):
            raise ValidationError("Expected a mapping such as {broken-link: error}.")
        try:
            validate_rules(value or {})
        except ValueError as error:
            raise ValidationError(str(error)) from error
        return value or {}


class BundleConfig(_Strict):
    path = c.Type(str)
    """The bundle's folder, relative to mkdocs.yml."""

    mount = c.Optional(c.Type(str))
    """Its URL prefix. The default is the folder's name, and "" is the site's root."""


class OkfConfig(_Strict):
    bundles = c.ListOfItems(c.SubConfig(BundleConfig), default=[])
    """The bundles to publish. With none, `docs_dir` is the bundle."""

    exclude = c.Optional(c.PathSpec())
    """Gitignore-style patterns, from each bundle's root, for files that are no part of it."""

    deprecated = c.Choice(("flag", "hide"), default="flag")
    """What to do with deprecated pages."""

    drafts = c.Choice(("flag", "hide"), default="flag")
    """What to do with drafts."""

    min_trust = c.Choice([tier.value for tier in Tier], default=Tier.UNVERIFIED.value)
    """Pages below this tier are hidden."""

    dialects = c.Type(bool, default=True)
    """Whether to read what other tools add to Markdown, such as callouts and formulas."""

    overlay = c.Type(bool, default=False)
    """Whether MkDocs goes on rendering docs_dir, and we only add trust to its pages."""

    search = c.Type(bool, default=True)
    """Whether to build a search index. MkDocs's `search` plugin, if listed, stays in charge."""

    history = c.Type(bool, default=True)
    """Whether to read git, to see if a page or its sources changed after a review."""

    show_changes = c.Type(bool, default=False)
    """Whether a page shows what changed since its review, which publishes its old text."""

    rules = _Rules()
    """A level for each finding's name: error, warning, note or ignore."""

    now = _Instant()
    """A fixed clock, for reproducible builds."""

    def as_options(self) -> Options:
        return Options(
            bundles=[BundleOptions(bundle.path, bundle.mount) for bundle in self.bundles],
            exclude=self.exclude,
            policy=Policy(self.deprecated == "hide", self.drafts == "hide", Tier(self.min_trust)),
            dialects=self.dialects,
            overlay=self.overlay,
            search=self.search,
            history=self.history,
            show_changes=self.show_changes,
            rules=self.rules,
            now=self.now,
        )
