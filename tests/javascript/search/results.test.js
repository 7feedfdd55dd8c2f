import assert from "node:assert/strict";
import { test } from "node:test";
import { folderOf } from "../../../theme_overrides/assets/okf/search/results.js";

test("a result names its folder, with or without directory URLs", () => {
  assert.equal(folderOf("sales/tables/orders/"), "sales/tables");
  assert.equal(folderOf("sales/tables/orders.html"), "sales/tables");
  assert.equal(folderOf("orders/"), "");
  assert.equal(folderOf(""), "");
});

test("a folder is decoded if it can be", () => {
  assert.equal(folderOf("caf%C3%A9%20menu/tea/"), "café menu");
  assert.equal(folderOf("100%/tea/"), "100%");
});
