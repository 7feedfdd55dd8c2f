import assert from "node:assert/strict";
import { test } from "node:test";
import { day, format, isStale, now, siteUrl } from "../../theme_overrides/assets/okf/site.js";
import settings from "./support/settings.js";
import { FUTURE, NOW, PAST } from "./support/standings.js";

test("a page is stale from the very instant that it names", () => {
  const verdicts = [PAST, NOW, FUTURE, null].map((stale_after) => isStale({ stale_after }));
  assert.deepEqual(verdicts, [true, true, false, false]);
});

test("the clock is the reader's unless the site fixes one", (t) => {
  t.mock.method(Date, "now", () => 1234);
  assert.equal(now(), Date.parse(NOW));
  t.after(() => Object.assign(settings, { now: NOW }));
  settings.now = null;
  assert.equal(now(), 1234);
});

test("the count chooses a text's form, and its digits are grouped", () => {
  const text = { one: "{count} page", other: "{count} pages" };
  const said = [0, 1, 1200].map((count) => format(text, { count }));
  assert.deepEqual(said, ["0 pages", "1 page", "1,200 pages"]);
});

test("a value is never read as a template", () => {
  assert.equal(format("{a} and {b}", { a: "{b} $&", b: "x" }), "{b} $& and x");
});

test("a day is in UTC, and its year is not grouped", () => {
  process.env.TZ = "America/Sao_Paulo"; // where it is still 2026
  assert.equal(day("2026-12-31T23:30:00-02:00"), "1 Jan 2027");
});

test("the site's root is the folder that holds assets/", () => {
  assert.match(siteUrl("tables/trips/"), /\/theme_overrides\/tables\/trips\/$/);
});
