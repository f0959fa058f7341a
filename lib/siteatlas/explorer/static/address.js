// The URL holds all of a view's state, so that any of it can be bookmarked, shared and undone.

import { h } from "./dom.js";

export const current = () => Object.fromEntries(new URLSearchParams(location.search));

export function url(path, params = {}) {
  const given = Object.entries(params).filter(([, value]) => value != null && value !== "");
  return given.length ? `${path}?${new URLSearchParams(given)}` : path;
}

/** This view's URL with some parameters changed. A null removes one. */
export const here = (changes) => url(location.pathname, { ...current(), ...changes });

export function go(target, { replace = false } = {}) {
  history[replace ? "replaceState" : "pushState"](null, "", target);
  dispatchEvent(new PopStateEvent("popstate"));
}

export const pick = (params, ...names) => Object.fromEntries(names.map((n) => [n, params[n]]));

/** A link that changes some parameters, and keeps the rest as they are when it is followed. */
export function change(spec, changes, ...children) {
  const refresh = (event) => (event.currentTarget.href = here(changes));
  return h(spec, { href: here(changes), focus: refresh, click: refresh }, children);
}

export const siteLink = (site) => h("a.site", { href: url("/site", { site }) }, site);

/** The map's parameters that select a place. */
export function placeParams({ country = null, region = null, city = null, geoname_id = null }) {
  return { country, region, city, geoname_id: city && geoname_id, offset: null };
}
