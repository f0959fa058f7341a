// plotly.js, in the explorer's style.

import { h } from "./dom.js";

let loading;

/** The library is large, so the first view with a chart loads it. */
export function plotly() {
  return (loading ??= import("./plotly.min.js").then(() => window.Plotly));
}

export const colour = (name) => getComputedStyle(document.body).getPropertyValue(`--${name}`).trim();
export const seriesColour = (index) => colour(`series-${index % 8}`);

/** plotly.js reads tags in its labels, links among them, so every label passes through here. */
export const label = (...lines) =>
  lines.map((line) => String(line).replace(/[&<>]/g, (c) => `&#${c.charCodeAt(0)};`)).join("<br>");

export async function draw(node, traces, layout, config = {}) {
  const font = { family: getComputedStyle(document.body).fontFamily, size: 12, color: colour("muted") };
  const axis = { gridcolor: colour("line"), zeroline: false, fixedrange: true, automargin: true };
  const styled = {
    font,
    paper_bgcolor: "transparent",
    plot_bgcolor: "transparent",
    margin: { l: 0, r: 0, t: 0, b: 0 },
    showlegend: false,
    hovermode: "closest",
    hoverlabel: {
      bgcolor: colour("text"),
      bordercolor: colour("text"),
      font: { ...font, color: colour("surface") },
      align: "left",
    },
    ...layout,
    xaxis: { ...axis, ...layout.xaxis },
    yaxis: { ...axis, ...layout.yaxis },
  };
  const options = { displayModeBar: false, showTips: false, topojsonURL: "/static/", ...config };
  await (await plotly()).react(node, traces, styled, options);
}

/** Calls `redraw` when the node first has a size, and whenever that changes. */
export function whenSized(node, redraw) {
  const observer = new ResizeObserver(() => {
    if (node.clientWidth) redraw({ width: node.clientWidth, height: node.clientHeight });
    else if (!node.isConnected) window.Plotly?.purge(node);
  });
  observer.observe(node);
}

/** A chart that does not change. `description` is for those who cannot see it. */
export function chart(description, traces, layout) {
  const node = h("div.chart", { role: "img", "aria-label": description });
  whenSized(node, (size) => draw(node, traces, { ...layout, ...size }));
  return node;
}

export const legend = (entries) =>
  h("ul.legend", entries.map(([text, colour, shape = "dot"]) => h(`li.${shape}`, { "--key": colour }, text)));
