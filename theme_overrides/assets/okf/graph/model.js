// The graph that mkdocs_okf/site/graph/data.py writes, and the questions asked of it.
import { causesTrouble } from "../site.js";

function decoded(url) {
  try {
    return decodeURIComponent(url);
  } catch {
    return url;
  }
}

/** The concept with that URL, which may be written decoded, or as its file's path or its id. */
export function conceptAt(graph, name) {
  const bare = (path) => path.replace(/^\/|(\/|\.html|\.md)$/g, "");
  return (
    graph.byUrl.get(name) ?? graph.nodes.find((node) => bare(node.path) === bare(decoded(name)))
  );
}

export function readGraph(data) {
  const columns = data.nodes;
  const nodes = columns.url.map((url, index) => ({
    index,
    url,
    path: decoded(url),
    title: columns.title[index],
    description: columns.description[index],
    kind: columns.type[index],
    type: data.types[columns.type[index]],
    standing: data.standings[columns.standing[index]],
    x: columns.x[index],
    y: columns.y[index],
    outgoing: [],
    incoming: [],
    foundations: [],
    dependants: [],
    predecessors: [],
  }));
  const connect = (rows, forwards, backwards) =>
    rows.forEach((targets, source) => {
      for (const target of targets) {
        nodes[source][forwards].push(nodes[target]);
        nodes[target][backwards].push(nodes[source]);
      }
    });
  connect(columns.links, "outgoing", "incoming");
  connect(columns.relies_on, "foundations", "dependants");
  for (const [old, replacement] of data.successors) {
    nodes[old].successor = nodes[replacement];
    nodes[replacement].predecessors.push(nodes[old]);
  }
  for (const index of data.relies_on_hidden) nodes[index].reliesOnHidden = true;
  for (const node of nodes) node.degree = node.outgoing.length + node.incoming.length;

  const clusters = data.clusters.map((disc) => {
    const cluster = { ...disc, members: ranked(disc.members.map((index) => nodes[index])) };
    for (const node of cluster.members) node.cluster = cluster;
    cluster.kind = tally(cluster.members.map((node) => node.kind))[0][0];
    return cluster;
  });
  return {
    nodes: ranked(nodes),
    byUrl: new Map(nodes.map((node) => [node.url, node])),
    types: data.types,
    spacing: data.spacing,
    clusters,
    bridges: bridges(clusters),
  };
}

export const ranked = (nodes) =>
  [...nodes].sort((a, b) => b.degree - a.degree || a.index - b.index);

/** Each [value, count], commonest first. */
function tally(values) {
  const counts = new Map();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1]);
}

/** Each cluster's two strongest ties to others: enough to show the structure, without a grey mass. */
function bridges(clusters) {
  return clusters.flatMap((from) => {
    const linked = from.members.flatMap((node) => node.outgoing.map((other) => other.cluster));
    const strongest = tally(linked.filter((to) => to !== from)).slice(0, 2);
    return strongest.map(([to, count]) => ({ from, to, count }));
  });
}

/** The other nodes that a relation leads to in any number of steps, nearest first. */
export function reach(start, relation) {
  const found = new Set([start]);
  for (const node of found) for (const next of node[relation]) found.add(next);
  found.delete(start);
  return [...found];
}

/** As in the banner, a concept is not faulted for relying on what it replaces. */
export function weakFoundations(node) {
  const replaced = new Set(reach(node, "predecessors"));
  return reach(node, "foundations").filter(
    (other) => causesTrouble(other.standing) && !replaced.has(other),
  );
}

export const RELATIONS = ["links", "foundations", "dependants", "lineage"];

/** A node, with the nodes and the [from, to] edges of one of its RELATIONS. */
export function surroundings(node, relation) {
  if (relation === "links") {
    const edges = [
      ...node.outgoing.map((to) => [node, to]),
      ...node.incoming.map((from) => [from, node]),
    ];
    return { nodes: new Set([node, ...ranked([...node.outgoing, ...node.incoming])]), edges };
  }
  if (relation === "lineage") {
    const sides = ["foundations", "dependants"].map((each) => surroundings(node, each));
    return {
      nodes: new Set(sides.flatMap((each) => [...each.nodes])),
      edges: sides.flatMap((each) => each.edges),
    };
  }
  const nodes = [node, ...reach(node, relation)];
  const edge = relation === "foundations" ? (near, far) => [near, far] : (near, far) => [far, near];
  const edges = nodes.flatMap((near) => near[relation].map((far) => edge(near, far)));
  return { nodes: new Set(nodes), edges };
}
