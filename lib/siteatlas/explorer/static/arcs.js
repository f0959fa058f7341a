// Links as plotly.js traces.

import { label } from "./charts.js";

/**
 * Links are {from, to, weight, lines}. Each bends to its left, so that the two directions part,
 * and has an arrowhead half way.
 */
export function arcs(links, { tint, opacity, widest, bend, steps, arrows = true }) {
  const pointAt = ({ from, to }, t) => {
    const [dx, dy, lift] = [to.x - from.x, to.y - from.y, 4 * bend * t * (1 - t)];
    return { x: from.x + dx * t - dy * lift, y: from.y + dy * t + dx * lift };
  };
  const along = (points) => ({ x: points.map((point) => point.x), y: points.map((point) => point.y) });
  const path = (link) => Array.from({ length: steps + 1 }, (_, step) => pointAt(link, step / steps));

  // A trace has one width, so there is one for each.
  const heaviest = Math.max(4, ...links.map((link) => link.weight));
  const widthOf = (link) => Math.max(1, Math.round(widest * Math.sqrt(link.weight / heaviest)));
  const strokes = [...Map.groupBy(links, widthOf)].map(([width, group]) => ({
    ...along(group.flatMap((link) => [...path(link), { x: null, y: null }])),
    mode: "lines",
    opacity,
    line: { color: tint, width: width * 0.8 },
    hoverinfo: "skip",
  }));
  if (!arrows) return strokes;
  const heads = {
    ...along(links.map((link) => pointAt(link, 0.5))),
    mode: "markers",
    hovertext: links.map((link) => label(...link.lines)),
    hoverinfo: "text",
    marker: {
      symbol: "arrow",
      size: links.map((link) => 6 + widthOf(link)),
      color: tint,
      opacity: Math.min(1, opacity * 1.5),
      line: { width: 0 },
      angle: links.map(({ from, to }) => (Math.atan2(to.x - from.x, to.y - from.y) * 180) / Math.PI),
    },
  };
  return [...strokes, heads];
}
