// Sites by place, and the links between places.

import { change, current, go, here, pick, placeParams, url } from "../address.js";
import { arcs } from "../arcs.js";
import { colour, legend } from "../charts.js";
import { choicesOf, controls, menu, segments, slider } from "../controls.js";
import { h } from "../dom.js";
import { METHODS, counted, fixed, number, pagerank, percent, placeName, placeNames, shortPlaceName } from "../format.js";
import { Panel, missing, swapIn } from "../panel.js";
import { csv, empty, entry, heading, pager } from "../parts.js";
import { Plane } from "../plane.js";
import { EARTH, onEarth } from "../surfaces.js";

const PLACE = ["country", "region", "city", "geoname_id"];
const FILTERS = ["role", "method", "min_confidence", "topic"];
const LEVELS = { country: "Countries", region: "Regions", city: "Cities" };
const LISTED_PLACES = 200;
const WORLD = [onEarth({ latitude: -50, longitude: -150 }), onEarth({ latitude: 70, longitude: 170 })];

export function mapView() {
  const form = controls(
    [
      segments("level", "Show", LEVELS, "city"),
      segments("role", "Place of", { label: "Label", provider: "Provider", audience: "Audience" }),
      menu("within", "Country", "All", choicesOf("countries")),
      menu("topic", "Topic", "Any", choicesOf("topics")),
      menu("method", "Method", "Any", () => Object.entries(METHODS)),
      slider("min_confidence", "Confidence ≥", [0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99], percent),
      segments("flows", "Links", { on: "Flows", off: "None" }),
    ],
    (name) => (["level", "within"].includes(name) ? placeParams({}) : { offset: null }),
  );
  const plane = new Plane(EARTH, "A map of the sites' places");
  const shown = { places: missing("site_geo") && [], flows: [] };
  const redraw = () => shown.places && plane.show(scene(shown, current()));
  const places = new Panel("div", "/places", async (answer, params) => {
    shown.places = answer.places.filter((place) => place.latitude != null);
    await redraw();
    return placeList(answer, params);
  });
  const flows = new Panel("div.key", "/flows", async (answer, params) => {
    shown.flows = answer.flows;
    await redraw();
    const keys = [["Sites", colour("accent")], ["Links between places, unfiltered", colour("warm"), "line"]];
    return [legend(keys), csv("/flows", params, "flows")];
  });
  const sites = new Panel("div", "/sites", siteList);
  const side = h("aside.side");
  plane.node.append(flows.node, h("p.credit", "Natural Earth · GeoNames"));

  function update(params) {
    form.update(params);
    const level = params.level ?? "city";
    const [filters, place] = [pick(params, ...FILTERS), pick(params, ...PLACE)];
    const isChosen = PLACE.some((name) => params[name]);
    swapIn(side, isChosen ? sites : places);
    places.load({ ...filters, level, country: params.within, limit: 1000 }, ["site_geo"]);
    if (isChosen) sites.load({ ...filters, ...place, limit: 50, offset: params.offset }, ["site_geo"]);
    if (params.flows === "off" || missing("region_links")) {
      shown.flows = [];
      flows.show(params.flows !== "off" && missing("region_links"));
    } else {
      flows.load({ level, ...(isChosen ? widened(place, level) : { country: params.within }), limit: isChosen || params.within || level === "country" ? 24 : 60 });
    }
    redraw();
    return isChosen ? shortPlaceName(place) : "Map";
  }
  return { node: h("div.stage.map", h("h1.unseen", "Map"), form.node, plane.node, side), update };
}

/** A place without what is finer than a level. */
const widened = (place, level) => pick(place, ...PLACE.slice(0, { country: 1, region: 2 }[level]));

const endsOf = (flow) =>
  ["src", "dst"].map((side) => Object.fromEntries([...PLACE, "latitude", "longitude"].map((name) => [name, flow[`${side}_${name}`]])));

function scene({ places, flows }, params) {
  const most = places[0]?.sites ?? 1;
  const largest = places.length > 20 ? 38 : 52;
  const isChosen = (place) => params.country && PLACE.slice(0, 3).every((name) => (place[name] ?? undefined) === params[name]);
  const points = places.map((place) => ({
    ...onEarth(place),
    size: Math.max(5, largest * Math.sqrt(place.sites / Math.max(most, 8))),
    colour: colour(isChosen(place) ? "warm" : "accent"),
    name: shortPlaceName(place),
    lines: [placeName(place), counted(place.sites, "site")],
    isChosen: isChosen(place),
    open: () => go(here(placeParams(place))),
  }));
  const listed = new Set(places.map(placeName));
  const ends = new Map(flows.flatMap(endsOf).map((end) => [placeName(end), end]));
  const others = [...ends].filter(([name]) => !listed.has(name)).map(([name, end]) => ({
    ...onEarth(end),
    size: 7,
    colour: colour("muted"),
    name: shortPlaceName(end),
    lines: [name],
    open: () => go(here(placeParams(end))),
  }));
  const links = flows.map((flow) => {
    const [from, to] = endsOf(flow);
    const title = `${shortPlaceName(from)} → ${shortPlaceName(to)}`;
    const detail = `${counted(flow.edges, "pair")} of sites, ${fixed(flow.ratio)} times as many as by chance`;
    return { from: onEarth(from), to: onEarth(to), weight: flow.edges, lines: [title, detail] };
  });
  return {
    under: arcs(links, { tint: colour("warm"), opacity: 0.4, widest: 4, bend: 0.12, steps: 24 }),
    points: [...points, ...others],
    bounds: points.length ? points : WORLD,
    frame: params.within,
    minSpan: 14,
  };
}

function placeList({ places, total }, params) {
  const line = (place) =>
    entry(change("a", placeParams(place)), {
      title: shortPlaceName(place),
      detail: placeNames(place).slice(1).join(", "),
      figure: number(place.sites),
      share: place.sites / places[0].sites,
    });
  const cut = total > places.length ? ` The map has the largest ${number(places.length)}.` : "";
  return [
    heading("h2", LEVELS[params.level], csv("/places", params, "places")),
    total ? h("p.note", `${counted(total, "place")}, by number of sites.${cut}`) : empty("No site passes these filters."),
    h("ol.entries", places.slice(0, LISTED_PLACES).map(line)),
  ];
}

function siteList({ sites, total }, params) {
  const line = (site) =>
    entry(h("a", { href: url("/site", pick(site, "site")) }), {
      title: site.site,
      detail: [!params.city && shortPlaceName(site), METHODS[site.method], percent(site.confidence)].filter(Boolean).join(" · "),
      figure: pagerank(site.pagerank),
      share: site.pagerank && site.pagerank / sites[0].pagerank,
    });
  const wider = placeNames(params).slice(1).join(", ");
  const closer = { ...placeParams({}), level: null, within: params.country };
  return [
    change("a.back", placeParams({}), "← All places"),
    heading("h2", shortPlaceName(params), csv("/sites", params, "sites")),
    h("p.note", wider && `${wider} · `, `${counted(total, "site")}, by PageRank`, !params.city && [" · ", change("a", closer, "show cities")]),
    missing("site_ranks"),
    h("ol.entries", sites.map(line)),
    pager(params, total),
  ];
}
