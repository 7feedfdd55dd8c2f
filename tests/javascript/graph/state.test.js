import assert from "node:assert/strict";
import { test } from "node:test";
import {
  NO_FILTERS,
  readState,
  writeState,
} from "../../../theme_overrides/assets/okf/graph/state.js";
import { graphOf } from "../support/graph.js";

const { graph, trips } = graphOf({ trips: { url: "caf%C3%A9/trips/" } });
const BLANK = {
  ...NO_FILTERS,
  selected: undefined,
  unknown: undefined,
  page: 1,
  relation: "links",
  view: undefined,
};

function visit(query) {
  globalThis.location = new URL(`http://127.0.0.1/graph/${query}`);
  globalThis.history = {
    state: { scroll: 40 },
    writes: 0,
    replaceState(state, _, url) {
      this.state = state;
      this.writes++;
      location.href = url;
    },
  };
}

test("a link gives the selection, the filters and the view", () => {
  visit("?concept=caf%25C3%25A9/trips/&show=dependants&find=net+cost&tier=unverified&at=-5_0_300");
  assert.deepEqual(readState(graph), {
    ...NO_FILTERS,
    find: "net cost",
    tier: "unverified",
    selected: trips,
    unknown: undefined,
    page: 1,
    relation: "dependants",
    view: { x: -5, y: 0, span: 300 },
  });
});

test("what a link gets wrong is ignored", () => {
  const views = ["", "1_2", "1_2_0", "1_2_-3", "a_2_3", "1_2_Infinity"].map((at) => `?at=${at}`);
  for (const query of ["", "?page=-3", "?show=constructor", ...views]) {
    visit(query);
    assert.deepEqual(readState(graph), BLANK, query);
  }
});

test("a concept may be named by its path or its id, and an unknown one is kept", () => {
  for (const name of ["café/trips", "/café/trips.md", "caf%25C3%25A9/trips/"]) {
    visit(`?concept=${name}`);
    assert.equal(readState(graph).selected, trips, name);
  }
  visit("?concept=gone/");
  assert.deepEqual(readState(graph), { ...BLANK, unknown: "gone/" });
});

test("what is written is read back, with the view rounded", () => {
  visit("");
  const state = { ...BLANK, find: "a&b=c #1", selected: trips, relation: "foundations" };
  writeState({ ...state, view: { x: -1.6, y: 2.4, span: 99.5 } });
  assert.deepEqual(readState(graph), { ...state, view: { x: -2, y: 2, span: 100 } });
});

test("defaults leave the URL, and what is not ours stays", () => {
  visit("?find=x&show=dependants&at=1_2_3&lang=de#top");
  writeState({ ...BLANK, relation: "dependants" });
  assert.equal(location.search + location.hash, "?lang=de#top");
  assert.deepEqual(history.state, { scroll: 40 });
});

test("an unchanged URL is not written again", () => {
  visit("?find=x");
  writeState({ ...BLANK, find: "x" });
  assert.equal(history.writes, 0);
});
