// Points joined by lines, to pan, zoom and click: the map and the graphs.

import { colour, draw, label, whenSized } from "./charts.js";
import { h } from "./dom.js";
import { placeLabels } from "./labels.js";

const PADDING_PX = 56;
const PAN_KEYS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const ZOOM_KEYS = { "+": 1.6, "=": 1.6, "-": 1 / 1.6 };

export class Plane {
  #plot;
  #size;
  #scene;
  #view; // The centre, and the units that a pixel stands for. Null fits the points.

  /**
   * A scene is {under, points, frame, minSpan}: traces to draw first, and points in order of
   * importance, each {x, y, size, colour, symbol, name, lines, isChosen, open()}.
   * The view stays as the user left it until `frame` changes.
   */
  constructor(description) {
    const hint = `${description}. Arrow keys pan, + and - zoom. The list beside it has the same items.`;
    const keydown = (event) => this.#press(event);
    this.#plot = h("div.plot", { tabindex: 0, role: "application", "aria-label": hint, keydown });
    const button = (text, name, click) => h("button", { "aria-label": name, title: name, click }, text);
    this.node = h(
      "div.plane",
      this.#plot,
      h(
        "div.zoom",
        button("+", "Zoom in", () => this.#move([0, 0], ZOOM_KEYS["+"])),
        button("−", "Zoom out", () => this.#move([0, 0], ZOOM_KEYS["-"])),
        button("⤢", "Fit to view", () => this.#look(null)),
      ),
    );
    whenSized(this.#plot, (size) => {
      this.#size = size;
      this.#draw();
    });
  }

  show(scene) {
    if (scene.frame !== this.#scene?.frame) this.#view = null;
    this.#scene = scene;
    return this.#draw();
  }

  #look(view) {
    this.#view = view;
    this.#draw();
  }

  #press(event) {
    const [pan, zoom] = [PAN_KEYS[event.key], ZOOM_KEYS[event.key]];
    if (!(pan || zoom) || event.ctrlKey || event.metaKey || event.altKey) return;
    event.preventDefault();
    this.#move(pan ?? [0, 0], zoom ?? 1);
  }

  #move([right, up], zoom) {
    if (!this.#scene) return;
    const { x, y, scale } = this.#view ?? this.#fit();
    this.#look({ x: x + right * 80 * scale, y: y + up * 80 * scale, scale: scale / zoom });
  }

  #fit() {
    const { points, minSpan, bounds = points } = this.#scene;
    const extent = (axis, pixels) => {
      const values = bounds.length ? bounds.map((point) => point[axis]) : [0];
      const [low, high] = [Math.min(...values), Math.max(...values)];
      const room = Math.max(pixels - 2 * PADDING_PX, pixels * 0.75);
      return [(low + high) / 2, Math.max(high - low, minSpan) / room];
    };
    const [[x, across], [y, down]] = [extent("x", this.#size.width), extent("y", this.#size.height)];
    return { x, y, scale: Math.max(across, down) };
  }

  async #draw() {
    if (!this.#scene || !this.#size) return;
    const { under, points } = this.#scene;
    const { width, height } = this.#size;
    const { x, y, scale } = this.#view ?? this.#fit();
    const axis = (centre, pixels) => ({
      range: [centre - (pixels * scale) / 2, centre + (pixels * scale) / 2],
      visible: false,
      fixedrange: false,
      automargin: false,
    });
    const toPixels = (point) => [(point.x - x) / scale + width / 2, (y - point.y) / scale + height / 2];
    const traces = [...under, markers(points), names(placeLabels(points, toPixels, this.#size))];
    const layout = { width, height, xaxis: axis(x, width), yaxis: axis(y, height), dragmode: "pan" };
    await draw(this.#plot, traces, layout, { scrollZoom: true, doubleClick: false });
    this.#listen();
  }

  #listen() {
    const plot = this.#plot;
    if (plot.dataset.drawn) return;
    plot.dataset.drawn = "true";
    plot.on("plotly_click", ({ points: [hit] }) => hit.data.meta === "points" && this.#scene.points[hit.pointIndex].open());
    plot.on("plotly_hover", ({ points: [hit] }) => plot.classList.toggle("over", hit.data.meta === "points"));
    plot.on("plotly_unhover", () => plot.classList.remove("over"));
    plot.on("plotly_relayout", () => {
      const [[left, right], [bottom, top]] = [plot.layout.xaxis.range, plot.layout.yaxis.range];
      this.#look({ x: (left + right) / 2, y: (bottom + top) / 2, scale: (right - left) / this.#size.width });
    });
  }
}

function markers(points) {
  const each = (read) => points.map(read);
  return {
    meta: "points",
    mode: "markers",
    x: each((point) => point.x),
    y: each((point) => point.y),
    hovertext: each((point) => label(...point.lines)),
    hoverinfo: "text",
    marker: {
      size: each((point) => point.size),
      color: each((point) => point.colour),
      symbol: each((point) => point.symbol ?? "circle"),
      opacity: 0.9,
      line: {
        color: each((point) => colour(point.isChosen ? "text" : "surface")),
        width: each((point) => (point.isChosen ? 3 : 1)),
      },
    },
  };
}

function names(placed) {
  return {
    mode: "markers+text",
    x: placed.map(({ point }) => point.x),
    y: placed.map(({ point }) => point.y),
    text: placed.map(({ text }) => label(text)),
    textposition: placed.map(({ side }) => side),
    textfont: { color: colour("text"), size: 12 },
    marker: { size: placed.map(({ point }) => point.size * 0.8), opacity: 0 },
    hoverinfo: "skip",
  };
}

/** One trace of many lines, each a list of [x, y]. */
export function lines(paths, style) {
  const along = (axis) => paths.flatMap((path) => [...path.map((point) => point[axis]), null]);
  return { mode: "lines", x: along(0), y: along(1), hoverinfo: "skip", ...style };
}

/**
 * Traces for links {from, to, weight, lines}: arcs that bend to their left, so that the two
 * directions part, each with an arrowhead half way.
 */
export function arcs(links, { tint, opacity, widest = 4, bend = 0.12, arrows = true }) {
  const heaviest = Math.max(4, ...links.map((link) => link.weight));
  const byWidth = Map.groupBy(links, (link) => Math.max(1, Math.round(widest * Math.sqrt(link.weight / heaviest))));
  const pointAt = ({ from, to }, t) => {
    const [dx, dy, lift] = [to.x - from.x, to.y - from.y, 4 * bend * t * (1 - t)];
    return [from.x + dx * t - dy * lift, from.y + dy * t + dx * lift];
  };
  const path = (link) => [0, 0.25, 0.5, 0.75, 1].map((t) => pointAt(link, t));
  const strokes = [...byWidth].map(([width, group]) =>
    lines(group.map(path), { opacity, line: { color: tint, width: width * 0.8, shape: "spline", simplify: false } }),
  );
  if (!arrows) return strokes;
  const heads = {
    mode: "markers",
    x: links.map((link) => pointAt(link, 0.5)[0]),
    y: links.map((link) => pointAt(link, 0.5)[1]),
    hovertext: links.map((link) => label(...link.lines)),
    hoverinfo: "text",
    marker: {
      symbol: "triangle-up",
      size: 7,
      color: tint,
      opacity: Math.min(1, opacity * 1.6),
      angle: links.map(({ from, to }) => (Math.atan2(to.x - from.x, to.y - from.y) * 180) / Math.PI),
    },
  };
  return [...strokes, heads];
}
