"""Knowledge Catalog on loopback, with the rules that its client and its docs state."""

import json
from urllib.parse import parse_qs

from tests.loopback import JsonServer

PARENT = "projects/acme/locations/eu"
GROUP = f"{PARENT}/entryGroups/kb"
NUMBERS = {"acme": "1234", "dataplex-types": "655216118709"}


def error(status, message):
    return status, {"error": {"code": status, "message": message}}


def numbered(key):
    project, _, rest = key.partition(".")
    return f"{NUMBERS[project]}.{rest}"


def fits(data, template):
    if template["type"] == "array":
        return all(fits(each, template["arrayItems"]) for each in data)
    if template["type"] != "record":
        return isinstance(data, str)
    fields = {each["name"]: each for each in template["recordFields"]}
    return all(key in fields and fits(value, fields[key]) for key, value in data.items())


class CatalogServer(JsonServer):
    def __init__(self):
        super().__init__()
        self.entries, self.types, self.has_group = {}, {}, False
        self.fault = lambda request: None
        self.options = ("--entry-group", "acme.eu.kb", "--endpoint", self.url)

    @property
    def writes(self):
        return [each for each in self.requests if each.method != "GET"]

    def aspect(self, id_, name):
        aspects = self.entries[id_]["aspects"]
        return next(each["data"] for key, each in aspects.items() if key.endswith(f".{name}"))

    def answer(self, request):
        assert "authorization" not in request.headers
        name = request.path.removeprefix("/v1/")
        if fault := self.fault(request):
            return fault
        if name.startswith(f"{PARENT}/aspectTypes"):
            return self._aspect_type(request, name.rpartition("/")[2])
        if name == f"{PARENT}/entryGroups":
            self.has_group = True
            return self._done("EntryGroup")
        if not (name.startswith(f"{GROUP}/entries") and self.has_group):
            return error(404, "No such entry group")
        id_ = name.partition("/entries/")[2] or request.query.get("entryId")
        if id_ is None:
            return self._page(request.query)
        if (id_ in self.entries) == (request.method == "POST"):
            return error(409 if id_ in self.entries else 404, "Wrong entry")
        if request.method in ("POST", "PATCH"):
            return self._write(id_, request)
        return 200, self.entries.pop(id_) if request.method == "DELETE" else self.entries[id_]

    def _aspect_type(self, request, id_):
        if request.method == "POST":
            self.types[request.query["aspectTypeId"]] = request.body
            return self._done("AspectType")
        return (200, self.types[id_]) if id_ in self.types else error(404, "No such type")

    def _done(self, kind):
        response = {"@type": f"type.googleapis.com/google.cloud.dataplex.v1.{kind}"}
        return 200, {"name": f"{PARENT}/operations/1", "done": True, "response": response}

    def _page(self, query):
        start = int(query.get("pageToken", 0))
        end = start + min(int(query.get("pageSize", 10)), 100)
        listed = [{"name": each["name"]} for each in list(self.entries.values())[start:end]]
        return 200, {"entries": listed, "nextPageToken": str(end) * (end < len(self.entries))}

    def _write(self, id_, request):
        aspects = request.body["aspects"]
        for key, aspect in aspects.items():
            kind = self.types.get(key.rpartition(".")[2], {}).get("metadataTemplate")
            is_valid = key.startswith("dataplex-types.") or (kind and fits(aspect["data"], kind))
            if not is_valid or len(json.dumps(aspect, ensure_ascii=False).encode()) > 120_000:
                return error(400, f"Invalid aspect {key}")
        kept = self.entries.get(id_, {}).get("aspects", {})
        if request.query.get("deleteMissingAspects"):
            named = set(map(numbered, parse_qs(request.query_text)["aspectKeys"]))
            kept = {key: each for key, each in kept.items() if key not in named}
        aspects = kept | {numbered(key): each for key, each in aspects.items()}
        self.entries[id_] = {**request.body, "name": f"{GROUP}/entries/{id_}", "aspects": aspects}
        return 200, self.entries[id_]
