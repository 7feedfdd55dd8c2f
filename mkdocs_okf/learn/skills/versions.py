"""A set of named skills, and what a proposal makes of it."""

import difflib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field

from mkdocs_okf.learn.schemas import SKILL_FILE, UNNAMED, Proposal, Skill, SkillFile


@dataclass(frozen=True, slots=True)
class Revision:
    """One skill as a round left it. A starting skill's round is 0."""

    id: str
    """That of its page."""
    name: str
    round: int
    skill: Skill
    purpose: str = ""
    answers: tuple[str, ...] = ()
    """The ids of the patterns and feedback that it and its earlier revisions were drawn from."""
    earlier: "Revision | None" = None

    @property
    def description(self) -> str:
        return str(self.skill.head.get("description") or "")

    @property
    def texts(self) -> dict[str, str]:
        """Its text files, by path."""
        files = self.skill.files.items()
        return {SKILL_FILE: self.skill.text, **{p: f.text for p, f in files if f.base64 is None}}

    def history(self) -> Iterator["Revision"]:
        """Itself, and then each earlier one."""
        revision: Revision | None = self
        while revision:
            yield revision
            revision = revision.earlier


@dataclass(frozen=True, slots=True)
class Version:
    """The skills that an agent is given together, and the round that proposed the last change."""

    round: int = 0
    skills: Mapping[str, Revision] = field(default_factory=dict)

    @classmethod
    def starting(cls, skills: Mapping[str, Skill]) -> "Version":
        ids = {name: f"skill-0-{name}" if len(skills) > 1 else "skill-0" for name in skills}
        return cls(0, {name: Revision(ids[name], name, 0, each) for name, each in skills.items()})

    def folder_of(self, name: str) -> str:
        """In the agent's own. An only skill lies at the top."""
        return f"skills/{name}/" if len(self.skills) > 1 else ""

    @property
    def text(self) -> str:
        """The instructions of all."""
        if len(self.skills) < 2:
            return "".join(each.skill.text for each in self.skills.values())
        return "\n".join(
            f"# The skill {name}, in {self.folder_of(name)}\n\n{each.description}\n\n"
            f"{each.skill.text.strip()}\n"
            for name, each in self.skills.items()
        )

    def name_in(self, proposal: Proposal) -> str:
        """That of the skill which a proposal is about. Raises ValueError."""
        if proposal.name is None and len(self.skills) > 1:
            raise ValueError(f"`name` is missing; give {', '.join(self.skills)}, or a new name.")
        return proposal.name or next(iter(self.skills), UNNAMED)

    def is_changed_by(self, proposal: Proposal) -> bool:
        """White space counts only outside the instructions. Raises ValueError."""
        name = self.name_in(proposal)
        old, new = self.skills.get(name), self.after(proposal, 0).skills.get(name)
        if not (old and new):
            return True
        return (old.skill.text.split(), old.skill.files) != (
            new.skill.text.split(),
            new.skill.files,
        )

    def after(self, proposal: Proposal, round_: int) -> "Version":
        """Raises ValueError if the proposal does not apply."""
        name = self.name_in(proposal)
        old = self.skills.get(name)
        if proposal.action == "retire":
            if old is None:
                raise ValueError(f"There is no skill {name!r} to retire; give one from `skills`.")
            return Version(round_, {k: each for k, each in self.skills.items() if each is not old})
        base = old or Revision("", name, 0, Skill(head={"name": name} if proposal.name else {}))
        texts = _changed_texts(base.texts, proposal)
        description = " ".join(proposal.description.split()) or base.description
        text, files = texts.pop(SKILL_FILE), dict(base.skill.files)
        for path, new in texts.items():
            is_executable = files[path].is_executable if path in files else new.startswith("#!")
            files[path] = SkillFile(text=new, is_executable=is_executable)
        head = {**base.skill.head, "description": description}
        skill = Skill.model_construct(text=text, head=head, files=files)
        purpose = proposal.purpose.strip() or base.purpose
        answers = tuple(dict.fromkeys((*base.answers, *proposal.sources)))
        revision = Revision(f"skill-{round_}", name, round_, skill, purpose, answers, old)
        return Version(round_, {**self.skills, name: revision})


def _changed_texts(texts: dict[str, str], proposal: Proposal) -> dict[str, str]:
    texts |= {SKILL_FILE: proposal.skill} if proposal.skill.strip() else {}
    texts |= {each.path: each.text for each in proposal.files}
    for number, patch in enumerate(proposal.patches):
        text = texts.get(patch.file)
        if text is None:
            raise ValueError(f"`patches[{number}].file` is no text file of the skill; correct it.")
        place = text.find(patch.old)
        if place < 0 or place != text.rfind(patch.old):
            where = "nowhere" if place < 0 else "in several places"
            raise ValueError(
                f"`patches[{number}].old` stands {where} in {patch.file}; copy text that stands "
                "in exactly one place."
            )
        texts[patch.file] = text.replace(patch.old, patch.new)
    return texts


def diff(old: Revision | None, new: Revision | None) -> str:
    before, after = (each.texts if each else {} for each in (old, new))
    lines: list[str] = []
    for path in {**before, **after}:
        was, now = (each.get(path, "").strip().splitlines() for each in (before, after))
        name = "" if path == SKILL_FILE else f"/{path}"
        lines += difflib.unified_diff(was, now, f"incumbent{name}", f"candidate{name}", lineterm="")
    return "\n".join(lines)
