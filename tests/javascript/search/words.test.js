import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { termsOf } from "../../../theme_overrides/assets/okf/search/query.js";
import { wordsOf } from "../../../theme_overrides/assets/okf/search/words.js";

// The same table holds the Python twins.
const cases = JSON.parse(readFileSync(new URL("../../search/words.json", import.meta.url)));

for (const [text, words] of Object.entries(cases.words)) {
  test(`the words of ${text}`, () => assert.equal(wordsOf(text).join(" "), words));
}

for (const [query, wanted] of Object.entries(cases.terms)) {
  test(`the terms of ${query}`, () => {
    const shown = termsOf(query, new Set(cases.stopWords)).map(
      ({ words, place, kind }) => `${words.join("+")}@${place}${kind === "stop-word" ? "?" : ""}`,
    );
    assert.equal(shown.join(" "), wanted);
  });
}
