// What a picture is drawn on. A view is {x, y, scale}: its centre, and the units that a pixel spans.
// Seen from further off than a surface's roomyScale, points shrink.

import { colour } from "./charts.js";

export const SHEET = {
  trace: (trace) => trace,
  roomyScale: 0.0035,
  across: (distance) => distance,
  layout({ x, y, scale }, { width, height }) {
    const axis = (centre, pixels) => ({
      range: [centre - (pixels * scale) / 2, centre + (pixels * scale) / 2],
      visible: false,
      fixedrange: false,
    });
    return { xaxis: axis(x, width), yaxis: axis(y, height) };
  },
  viewOf({ xaxis, yaxis }, { width }) {
    const [[left, right], [bottom, top]] = [xaxis.range, yaxis.range];
    return { x: (left + right) / 2, y: (bottom + top) / 2, scale: (right - left) / width };
  },
};

// plotly.js projects the map, but does not say where a place lands, which names and arcs must know.
const RADIANS = Math.PI / 180;
const northing = (latitude) => (1.25 * Math.asinh(Math.tan(0.8 * latitude * RADIANS))) / RADIANS;
const latitudeAt = (y) => Math.max(-85, Math.min(85, (1.25 * Math.atan(Math.sinh(0.8 * y * RADIANS))) / RADIANS));

export const onEarth = ({ latitude, longitude }) => ({ x: longitude, y: northing(latitude) });

// A map is as wide and high as its ranges. Small ones at the equator have the shape of the window.
const DEGREES_A_PIXEL = 0.01;

export const EARTH = {
  trace: ({ x, y, ...trace }) => ({
    ...trace,
    type: "scattergeo",
    lon: x,
    lat: y.map((value) => (value === null ? null : latitudeAt(value))),
  }),
  roomyScale: 0.09,
  across: (distance) => distance - 360 * Math.round(distance / 360),
  layout({ x, y, scale }, { width, height }) {
    const lon = EARTH.across(x);
    const axis = (centre, pixels) => ({ range: [-0.5, 0.5].map((side) => centre + side * pixels * DEGREES_A_PIXEL) });
    const geo = {
      projection: { type: "miller", scale: DEGREES_A_PIXEL / scale, rotation: { lon } },
      center: { lon, lat: latitudeAt(y) },
      fitbounds: false,
      lonaxis: axis(lon, width),
      lataxis: axis(0, height),
      resolution: 50,
      bgcolor: "transparent",
      showframe: false,
      showcoastlines: false,
      showland: true,
      landcolor: colour("land"),
      showcountries: true,
      countrycolor: colour("border"),
      countrywidth: 0.6,
    };
    return { geo };
  },
  viewOf: ({ geo: { center, projection } }) => ({
    ...onEarth({ latitude: center.lat, longitude: center.lon }),
    scale: DEGREES_A_PIXEL / projection.scale,
  }),
};
