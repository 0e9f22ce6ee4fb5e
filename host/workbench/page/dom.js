// Describes elements, and brings the page into line with the description. Text only ever becomes text nodes.

const SVG_TAGS = new Set(["svg", "path"]);
/** These are state, which an attribute would set only once. */
const PROPERTIES = new Set(["value", "checked"]);

/** @type {WeakMap<Node, VNode>} */
const drawn = new WeakMap();
/** The control that the user is typing in or dragging. @type {EventTarget | null} */
let handled = null;
let isStale = false;

addEventListener("input", (event) => (handled = event.target), true);
addEventListener("change", () => (handled = null), true);
addEventListener("focusout", () => (handled = null), true);

/**
 * A `key` among the props makes a new element whenever it changes, and `oncreate` is given that element.
 * @param {string} selector A tag, with any classes after dots.
 * @param {Record<string, unknown> | null} [props]
 * @param {...(Child | Child[])} children
 * @returns {VNode}
 */
export function h(selector, props, ...children) {
  const [tag, ...classes] = selector.split(".");
  const names = [...classes, props?.class].filter(Boolean).join(" ");
  return { tag, props: { ...props, class: names || null }, children: children.flat() };
}

/** @param {string} id */
export function element(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * While what is shown may be older than the user's last act, the focused control keeps its value.
 * @param {boolean} stale
 */
export function setStale(stale) {
  isStale = stale;
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function patch(parent, children) {
  let next = parent.firstChild;
  for (const child of children) {
    const old = next;
    next = old?.nextSibling ?? null;
    const node = reuse(old, child || "");
    if (!old) parent.append(node);
    else if (node !== old) old.replaceWith(node);
  }
  while (next) {
    const surplus = next;
    next = surplus.nextSibling;
    surplus.remove();
  }
}

/**
 * @param {ChildNode | null} old
 * @param {VNode | string} child
 * @returns {Node}
 */
function reuse(old, child) {
  if (typeof child === "string") {
    if (!(old instanceof Text)) return new Text(child);
    if (old.data !== child) old.data = child;
    return old;
  }
  const before = old && drawn.get(old);
  if (old && before === child) return old;
  const isAlike = before?.tag === child.tag && before.props.key === child.props.key;
  const node = isAlike ? /** @type {HTMLElement} */ (old) : create(child.tag);
  const oldProps = isAlike ? before.props : {};
  drawn.set(node, child);
  patch(node, child.children);
  for (const name in { ...oldProps, ...child.props }) {
    if (!PROPERTIES.has(name) && oldProps[name] !== child.props[name]) setProp(node, name, child.props[name]);
  }
  if (node !== handled && !(isStale && isAlike && node === document.activeElement)) {
    for (const name of PROPERTIES) {
      const value = child.props[name];
      if (value !== undefined && String(Reflect.get(node, name)) !== String(value)) Reflect.set(node, name, value);
    }
  }
  if (!isAlike && typeof child.props.oncreate === "function") child.props.oncreate(node);
  return node;
}

/** @param {string} tag */
function create(tag) {
  return SVG_TAGS.has(tag) ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
}

/**
 * @param {HTMLElement | SVGElement} node
 * @param {string} name
 * @param {unknown} value
 */
function setProp(node, name, value) {
  if (name === "key") return;
  if (name.startsWith("on")) Reflect.set(node, name, value);
  else if (name.startsWith("--")) node.style.setProperty(name, String(value ?? ""));
  else if (value == null || (value === false && !name.startsWith("aria-"))) node.removeAttribute(name);
  else node.setAttribute(name, String(value));
}

/**
 * Wraps a function so that it is worked out again only when an argument changes.
 * @template {unknown[]} A
 * @template R
 * @param {(...args: A) => R} work
 * @returns {(...args: A) => R}
 */
export function memo(work) {
  /** @type {{args: A, result: R} | undefined} */
  let last;
  return (...args) => {
    if (!last?.args.every((arg, place) => arg === args[place])) last = { args, result: work(...args) };
    return last.result;
  };
}

/**
 * Gives a function that has the work done in the next frame, once, however often it is called.
 * @param {FrameRequestCallback} work
 */
export function inNextFrame(work) {
  let isDue = false;
  return () => {
    if (isDue) return;
    isDue = true;
    requestAnimationFrame((now) => {
      isDue = false;
      work(now);
    });
  };
}
