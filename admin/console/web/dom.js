// Views describe elements with h(), and render() makes the page match. It keeps the elements that
// are there, so that focus, selection and typed text survive a refresh. A string always becomes a
// text node, never markup.

/**
 * Attributes by name; true is an empty one, and false or undefined none. A function is an event
 * handler, as in `onclick`. `key` tells an element from its siblings where their order can change.
 * @typedef {Record<string, string | number | boolean | undefined | ((event: any) => unknown)>} Props
 */
/** @typedef {{tag: string, props: Props, children: Child[]}} View */
/** @typedef {View | string | false | null | undefined} Child */

/** @type {WeakMap<Node, {identity: string, props: Props}>} */
const rendered = new WeakMap();

/**
 * @param {string} tag
 * @param {Props} [props]
 * @param {(Child | Child[])[]} children
 * @returns {View}
 */
export function h(tag, props = {}, ...children) {
  return { tag, props, children: children.flat() };
}

/**
 * @param {Element} parent
 * @param {Child[]} children
 */
export function render(parent, children) {
  const present = new Map([...parent.childNodes].map((n) => [rendered.get(n)?.identity, n]));
  const nodes = children.map((child, position) => {
    // An absent child holds its place as empty text, so that those after it keep theirs.
    const view = child || "";
    const isText = typeof view === "string";
    const identity = isText ? `#${position}` : `${view.tag} ${view.props.key ?? `#${position}`}`;
    const node = present.get(identity) ?? (isText ? new Text() : create(view.tag, parent));
    present.delete(identity);
    if (isText) {
      if (node.nodeValue !== view) node.nodeValue = view;
    } else if (node instanceof Element) {
      assign(node, rendered.get(node)?.props ?? {}, view.props);
      render(node, view.children);
    }
    rendered.set(node, { identity, props: isText ? {} : view.props });
    return node;
  });

  const kept = new Set(nodes);
  for (const node of [...parent.childNodes]) if (!kept.has(node)) node.remove();
  let next = parent.firstChild;
  for (const node of nodes) {
    if (node === next) next = node.nextSibling;
    else parent.insertBefore(node, next);
  }
}

/**
 * @param {string} tag
 * @param {Element} parent
 */
function create(tag, parent) {
  const namespace = tag === "svg" ? "http://www.w3.org/2000/svg" : parent.namespaceURI;
  return document.createElementNS(namespace, tag);
}

/**
 * @param {Element} element
 * @param {Props} before
 * @param {Props} after
 */
function assign(element, before, after) {
  for (const name of Object.keys({ ...before, ...after })) {
    const value = after[name];
    if (name === "key" || value === before[name]) continue;
    if (name.startsWith("on")) Reflect.set(element, name, value);
    else if (value === false || value === undefined) element.removeAttribute(name);
    else element.setAttribute(name, value === true ? "" : String(value));
  }
}
