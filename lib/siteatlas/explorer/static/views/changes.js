// What became of the aggregates between two crawls.

import { change, siteLink, url } from "../address.js";
import { colour, legend } from "../charts.js";
import { h } from "../dom.js";
import { number } from "../format.js";
import { Panel } from "../panel.js";
import { badge, bar, csv, empty, table } from "../parts.js";

const TONES = { born: "good", grew: "good", died: "bad", shrank: "bad", merged: "warm", split: "warm" };

export function changesView() {
  const panel = new Panel("div.page", "/changes", draw);
  function update(params) {
    panel.load({ change: params.change, limit: 200 }, ["aggregate_changes"]);
    return "Changes";
  }
  return { node: panel.node, update };
}

function draw({ changes, counts, names }, params) {
  const crawls = changes[0] && `From the crawl ${changes[0].crawl_before} to ${changes[0].crawl_after}`;
  const all = counts.reduce((sum, kind) => sum + kind.count, 0);
  const tile = (name, kind, count) => {
    const link = change("a.tile", { change: kind }, h("strong", number(count)), name);
    link.ariaCurrent = kind === (params.change ?? null) ? "true" : null;
    return link;
  };
  const largest = Math.max(...changes.flatMap((row) => [row.sites_before, row.sites_after]));
  const size = (side, row) => h(`span.size.${side}`, bar(row[`sites_${side}`] / largest), number(row[`sites_${side}`]));
  const aggregate = (side) => (row) => {
    const id = row[`aggregate_${side}`];
    if (id == null) return "–";
    const name = id in names ? h("a", { href: url("/graph", { aggregate: id }) }, names[id] ?? id) : `Aggregate ${id}`;
    const leaders = (row[`leaders_${side}`] ?? []).map(siteLink);
    return [h("strong", name), h("span.detail", leaders)];
  };
  const columns = {
    Change: (row) => badge(row.change, TONES[row.change]),
    Sites: (row) => [size("before", row), size("after", row)],
    Before: aggregate("before"),
    After: aggregate("after"),
    "#In both": (row) => number(row.shared_sites),
  };
  return [
    h("div.lead", h("header", h("h1", "Changes in aggregates"), h("p.note", crawls)), csv("/changes", params, "changes")),
    h("nav.tiles", { "aria-label": "Kinds of change" }, tile("all", null, all), counts.map((kind) => tile(kind.change, kind.change, kind.count))),
    h(
      "section.card.changes",
      changes.length ? table(changes, columns) : empty("There is no such change."),
      legend([["Before", colour("border")], ["After", colour("accent")]]),
      changes.length === params.limit && h("p.note", `These are the ${params.limit} largest.`),
    ),
  ];
}
