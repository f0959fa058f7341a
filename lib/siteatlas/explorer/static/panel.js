// A part of a view that shows one answer of the API.

import { url } from "./address.js";
import { fill, h } from "./dom.js";

/** What the lake held at the latest navigation. */
export const lake = { name: "", version: "", tables: new Map() };

export async function get(path, params, signal) {
  const response = await fetch(url(`/api${path}`, params), { signal });
  if (response.ok) return response.json();
  const problem = await response.json().catch(() => ({}));
  throw new Error(problem.detail ?? `The server failed, with status ${response.status}.`);
}

export async function refreshLake() {
  const { name, tables } = await get("/lake");
  lake.name = name;
  lake.version = tables.map((table) => table.published_at).join();
  lake.tables = new Map(tables.map((table) => [table.table, table]));
}

export const has = (table) => lake.tables.get(table)?.rows != null;

/** A notice for the first of these tables that the lake lacks, if it lacks any. */
export function missing(...tables) {
  const table = tables.find((name) => !has(name));
  if (!table) return null;
  const command = h("code", lake.tables.get(table).command);
  return h("p.notice", `This needs the table ${table}. To make it, run `, command, ".");
}

export function failure(error) {
  const text = error instanceof TypeError ? "The server does not answer." : error.message;
  return h("p.notice.error", { role: "alert" }, text);
}

export class Panel {
  #shown;
  #pending;

  /** `draw(answer, params)` gives the panel's children. */
  constructor(spec, path, draw) {
    Object.assign(this, { node: h(spec), path, draw });
  }

  /** Asks again only if the question or the lake has changed. */
  async load(params = {}, needs = []) {
    const key = url(this.path, params) + lake.version;
    if (key === this.#shown) return;
    const notice = missing(...needs);
    if (notice) return this.show(notice);
    this.#pending?.abort();
    const { signal } = (this.#pending = new AbortController());
    this.#shown = key;
    this.node.ariaBusy = "true";
    let answer;
    try {
      answer = await get(this.path, params, signal);
    } catch (error) {
      return signal.aborted ? undefined : this.show(failure(error));
    }
    const children = await this.draw(answer, params);
    if (!signal.aborted) this.#replace(children);
  }

  show(...children) {
    this.#pending?.abort();
    this.#shown = null;
    this.#replace(children);
  }

  #replace(children) {
    const hadFocus = this.node.contains(document.activeElement);
    fill(this.node, children).ariaBusy = null;
    if (hadFocus && !this.node.contains(document.activeElement)) holdFocus(this.node);
  }
}

/** Makes one panel all that a column shows. */
export function swapIn(column, panel) {
  if (column.firstChild === panel.node) return;
  const hadFocus = column.contains(document.activeElement);
  fill(column, panel.node).scrollTop = 0;
  if (hadFocus) holdFocus(panel.node);
}

/** For when the element that had the keyboard's focus is gone. */
function holdFocus(node) {
  node.tabIndex = -1;
  node.focus({ preventScroll: true });
}
