// Scores pages. mkdocs_okf/search/scoring.py is its twin, and explains the figures.
import { followed } from "./matching.js";

const [IN_TITLE, IN_DESCRIPTION, IN_LABELS] = [40, 12, 6];
const SATURATION = 16;
const AT_ALL = 0.15;
const BY_LENGTH = 0.6;
const LONGER_WORD = 0.3;
const [SIDE_BY_SIDE, NEAR, NEAR_WORDS] = [0.1, 0.25, 5];
const WHOLE_WORDING = 0.3;
const TITLE_FIT = 0.15;

const sum = (numbers) => numbers.reduce((a, b) => a + b, 0);

export const weightOf = ({ size }, pages) =>
  Math.sqrt(Math.log(1 + (pages - size + 0.5) / (size + 0.5)));

export const distinct = (matches) => [...new Map(matches.map((m) => [`${m.words}`, m])).values()];

/** How much a page uses a term, up to about 1. */
function use({ titleEnd, descriptionEnd, labelsEnd, bodyLength }, places, usualLength) {
  const has = (start, end) => places.some((place) => start <= place && place < end);
  const length = 1 - BY_LENGTH + (BY_LENGTH * bodyLength) / usualLength;
  const total =
    (has(0, titleEnd) ? IN_TITLE : 0) +
    (has(titleEnd, descriptionEnd) ? IN_DESCRIPTION : 0) +
    (has(descriptionEnd, labelsEnd) ? IN_LABELS : 0) +
    places.filter((place) => place >= labelsEnd).length / length;
  return AT_ALL + total / (total + SATURATION);
}

const asInQuery = ([first, ...others]) =>
  others.reduce(
    (found, { places, place }) => followed(found, places, place - first.place),
    first.places,
  );

/** The places of `one` that have the other within a few words, before or after. */
function near(one, other) {
  const isNear = (id) => (place) => other.get(id)?.some((at) => Math.abs(at - place) <= NEAR_WORDS);
  const found = [...one].map(([id, own]) => [id, own.filter(isNear(id))]);
  return found.filter(([, places]) => places.length);
}

/** By id, for each page that has a term: its `score`, and how many `terms` it has, and `inTitle`. */
export function score(pages, matches) {
  const usual = sum([...pages.values()].map((page) => page.bodyLength)) / pages.size || 1;
  const found = new Map();
  function add(places, weight) {
    for (const [id, own] of places) {
      if (!found.has(id)) found.set(id, { score: 0, terms: 0, inTitle: 0, titled: new Set() });
      found.get(id).score += weight * use(pages.get(id), own, usual);
    }
  }

  for (const { places, longer, words, kind } of distinct(matches)) {
    const weight = weightOf(places, pages.size);
    const onlyLonger = [...longer].filter(([id]) => !places.has(id));
    add(places, weight);
    add(onlyLonger, weight * LONGER_WORD);
    for (const [id, own] of [...places, ...onlyLonger]) {
      const evidence = found.get(id);
      const inTitle = own.filter((place) => place < pages.get(id).titleEnd);
      if (kind === "word" || kind === "phrase") evidence.terms++;
      if (inTitle.length) evidence.inTitle++;
      for (const place of inTitle) for (const n of words.keys()) evidence.titled.add(place + n);
    }
  }

  const parts = matches.filter(({ kind }) => kind !== "dotted-name");
  const weights = parts.map(({ places }) => weightOf(places, pages.size));
  for (let n = 0; n + 1 < parts.length; n++) {
    const weight = (weights[n] + weights[n + 1]) / 2;
    add(asInQuery(parts.slice(n, n + 2)), SIDE_BY_SIDE * weight);
    add(near(parts[n].places, parts[n + 1].places), NEAR * weight);
  }
  const last = parts.at(-1);
  const span = parts.length > 1 ? last.place + last.words.length - parts[0].place : 0;
  const quoted = span > 3 ? [...asInQuery(parts).keys()] : [];
  for (const id of quoted) {
    found.get(id).score += (WHOLE_WORDING * (span - 3) * sum(weights)) / quoted.length;
  }
  for (const [id, evidence] of found) {
    const fit = Math.min(evidence.titled.size / (pages.get(id).titleEnd || 1), 1);
    evidence.score *= 1 + TITLE_FIT * fit;
  }
  return found;
}
