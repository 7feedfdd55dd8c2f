"""A script in place of a model. Each role works only from the material of its request."""

import re
from datetime import datetime

RULE = re.compile(r"Read `(.+?)`")
GIVE_UP = "- Answer `unknown` if no rule fits."
CODES = {"YYYY": "%Y", "MM": "%m", "DD": "%d", "Month": "%B"}
LAYOUTS = ("YYYY-MM-DD", "DD/MM/YYYY", "MM/DD/YYYY", "DD.MM.YYYY", "DD Month YYYY")


def read(text, layout):
    try:
        codes = re.sub("|".join(CODES), lambda part: CODES[part[0]], layout)
        return datetime.strptime(text, codes).date().isoformat()  # noqa: DTZ007
    except ValueError:
        return None


def agent(material):
    """Knows no layout but those that the skill names."""
    skill, text = material["skill"], material["task"]["input"]
    dates = filter(None, (read(text, layout) for layout in RULE.findall(skill)))
    return next(dates, "unknown" if GIVE_UP in skill else text)


def maintainer(material):
    """Looks for the layout that would have given each failed run its reference."""
    known = {layout for page in material["wiki"] for layout in RULE.findall(page["text"])}
    evidence = {}
    for run in sorted(material["runs"], key=lambda run: run["id"]):
        for layout in LAYOUTS:
            if not run["score"] and read(run["input"], layout) == run["reference"]:
                evidence.setdefault(layout, []).append(run["id"])
    patterns = [
        {
            "title": f"Some dates are {layout}",
            "observation": f"Where a date was written as `{layout}`, the answer was wrong.",
            "advice": f"Read `{layout}`.",
            "sources": runs,
        }
        for layout, runs in evidence.items()
        if layout not in known
    ]
    return {"patterns": patterns}


def proposer(material):
    """Adds the rules that are safe. Only when none is left does it overrule one that is there."""
    skill, rules = material["skill"], RULE.findall(material["skill"])
    tried = RULE.findall(" ".join(past.get("diff", "") for past in material["history"]))
    advised = {layout: p["id"] for p in material["wiki"] for layout in RULE.findall(p["text"])}
    new = {layout: id_ for layout, id_ in advised.items() if layout not in rules + tried}
    if not new:
        return {"action": "no_action", "reason": "Every pattern is in the skill, or was rejected."}
    shapes = {re.sub("DD|MM", "NN", rule) for rule in rules}
    safe = {new_: id_ for new_, id_ in new.items() if re.sub("DD|MM", "NN", new_) not in shapes}
    chosen = safe or new
    added = "".join(f"- Read `{layout}`.\n" for layout in chosen)
    skill = skill.replace("- Read", f"{added}- Read", 1)
    sources = list(chosen.values())
    for feedback in material["feedback"]:
        if "unknown" in feedback["text"] and GIVE_UP not in skill:
            skill, sources = f"{skill}{GIVE_UP}\n", [*sources, feedback["id"]]
    return {
        "action": "propose",
        "title": f"Read {len(chosen)} more layouts" if safe else f"Try {', '.join(chosen)} first",
        "description": material["description"],
        "skill": skill,
        "reason": f"Training runs failed on {' and '.join(f'`{each}`' for each in chosen)}.",
        "sources": sources,
    }


def checker(material):
    """Tries the skill on a text that is no date."""
    answer = agent({"skill": material["skill"], "task": {"input": "soon"}})
    met = answer in material["requirement"]
    return {"met": met, "reason": f"Given a text that is no date, it answers `{answer}`."}


ROLES = {"agent": agent, "maintainer": maintainer, "proposer": proposer, "checker": checker}
