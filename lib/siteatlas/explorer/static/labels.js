// Choosing the points to name, so that no name covers another name or a point that matters more.

const MOST_LABELS = 28;
const MOST_LETTERS = 30;
const LINE_PX = 15;
// Where a name's centre lies from its point, by plotly's name for that side.
const SIDES = {
  "middle right": [1, 0],
  "middle left": [-1, 0],
  "top center": [0, -1],
  "bottom center": [0, 1],
};

const ruler = document.createElement("canvas").getContext("2d");

const overlap = (a, b) =>
  Math.abs(a.x - b.x) * 2 < a.width + b.width && Math.abs(a.y - b.y) * 2 < a.height + b.height;

export function placeLabels(points, toPixels, { width, height }) {
  ruler.font = `12px ${getComputedStyle(document.body).fontFamily}`;
  const isInside = (box) =>
    Math.abs(box.x - width / 2) * 2 + box.width <= width &&
    Math.abs(box.y - height / 2) * 2 + box.height <= height;
  const dots = points
    .map((point) => ({ point, ...toPixels(point), width: point.size * 0.8, height: point.size * 0.8 }))
    .filter(isInside)
    .sort((a, b) => Boolean(b.point.isChosen) - Boolean(a.point.isChosen))
    .slice(0, 5 * MOST_LABELS);
  const placed = [];
  const zoomButtons = { x: width - 30, y: 60, width: 44, height: 110 };
  for (const [index, dot] of dots.entries()) {
    const { name, size } = dot.point;
    const text = name.length > MOST_LETTERS ? `${name.slice(0, MOST_LETTERS - 1)}…` : name;
    const boxes = Object.entries(SIDES).map(([side, [right, down]]) => {
      const box = { width: ruler.measureText(text).width + 4, height: LINE_PX };
      const [x, y] = [dot.x + (right * (box.width + size + 4)) / 2, dot.y + (down * (LINE_PX + size + 4)) / 2];
      return { ...box, x, y, side, text, point: dot.point };
    });
    const clearOf = (others) => (box) => isInside(box) && ![zoomButtons, ...placed, ...others].some((o) => overlap(box, o));
    const best = boxes.find(clearOf(dots)) ?? (index < 3 && boxes.find(clearOf(dots.slice(0, index))));
    if (best && placed.push(best) === MOST_LABELS) break;
  }
  return placed;
}
