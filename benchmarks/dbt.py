"""Times `okf produce dbt` on copies of a model from the example project."""

import json
import random
import shutil
import statistics
import tempfile
from pathlib import Path

from benchmarks.measure import measure

MODELS = 2_000
_ARTIFACTS = Path(__file__).parents[1] / "examples/bakery/artifacts"
_MODEL = "stg_sales"


def write_target(folder: Path) -> None:
    """Each copy has the model's columns and passing tests, and depends on two earlier copies."""
    shutil.copytree(_ARTIFACTS, folder)
    files = [folder / f"{name}.json" for name in ("manifest", "catalog", "run_results")]
    manifest, catalog, results = (json.loads(file.read_bytes()) for file in files)
    own = json.dumps(
        [
            {id_: node for id_, node in manifest["nodes"].items() if _MODEL in id_},
            {id_: node for id_, node in catalog["nodes"].items() if _MODEL in id_},
            [each for each in results["results"] if _MODEL in each["unique_id"]],
        ]
    )
    chance = random.Random(0)
    for number in range(MODELS):
        nodes, relations, statuses = json.loads(own.replace(_MODEL, f"model_{number}"))
        parents = chance.sample(range(number), min(number, 2))
        depends_on = {"nodes": [f"model.bakery.model_{each}" for each in parents]}
        nodes[f"model.bakery.model_{number}"]["depends_on"] = depends_on
        manifest["nodes"] |= nodes
        catalog["nodes"] |= relations
        results["results"] += statuses
    for file, data in zip(files, (manifest, catalog, results), strict=True):
        file.write_text(json.dumps(data))


def dbt_times(okf: Path, repeats: int) -> dict[str, float]:
    """Medians, in seconds."""
    times: dict[str, list[float]] = {"First run": [], "Nothing changed": []}
    for _ in range(repeats):
        with tempfile.TemporaryDirectory() as folder:
            write_target(Path(folder, "target"))
            for each in times.values():
                cost = measure([okf, "produce", "dbt", "target", "--out", "kb"], Path(folder))
                each.append(cost.wall)
    return {step: statistics.median(each) for step, each in times.items()}
