// The stand-in's open file: a zip of XML parts, and a little help with WordprocessingML.

export const W = "http://schemas.openxmlformats.org/wordprocessingml/2006/main";
const R = "http://schemas.openxmlformats.org/officeDocument/2006/relationships";
/** Office.js cannot name an author, so every change is the signed-in user's. */
export const USER = "Signed-in User";

/** An error as Office.js reports one. @param {string} code */
export const officeError = (code, message = code) => Object.assign(new Error(message), { code });

/** @param {Element | null | undefined} parent @param {string[]} names */
export const children = (parent, ...names) => [...(parent?.children ?? [])].filter((e) => names.includes(e.tagName));

/** @param {Element | null | undefined} parent @param {string} name @returns {Element | undefined} */
export const child = (parent, name) => children(parent, name)[0];

/** @param {Element} parent @param {string} name */
export const all = (parent, name) => [...parent.getElementsByTagName(name)];

/** @param {Element | null | undefined} parent @param {string} name */
export const value = (parent, name) => child(parent, name)?.getAttribute("w:val") ?? undefined;

/** The nearest element of a name around a node. @param {Element} node @param {string} name */
export function around(node, name) {
  let parent = node.parentElement;
  while (parent && parent.tagName !== name) parent = parent.parentElement;
  return parent;
}

/** @param {Element} element */
export const copy = (element) => /** @type {Element} */ (element.cloneNode(true));

const blank = document.implementation.createDocument(W, "w:blank");

/** @param {string} name @param {Record<string, string | number>} attributes @param {(Node | string)[]} content */
export function make(name, attributes = {}, ...content) {
  const element = blank.createElementNS(W, name);
  for (const [key, text] of Object.entries(attributes)) element.setAttributeNS(W, `w:${key}`, String(text));
  element.append(...content);
  return element;
}

/** The child of a name, which is made first among its siblings if need be. @param {Element} parent @param {string} name */
export const ensure = (parent, name) => child(parent, name) ?? parent.insertBefore(make(name), parent.firstChild);

let lastID = 1_900_000_000;
export const newID = () => ++lastID;

/** @param {string} name */
export const revision = (name) => make(name, { id: newID(), author: USER, date: "2027-01-01T00:00:00Z" });

const [decoder, encoder] = [new TextDecoder(), new TextEncoder()];
const parse = (/** @type {string} */ xml) => new DOMParser().parseFromString(xml, "application/xml").documentElement;
const serialize = (/** @type {Element} */ root) => new XMLSerializer().serializeToString(root);

export class WordFile {
  /** @type {Map<string, Uint8Array<ArrayBuffer>>} */
  bytes = new Map();
  /** @type {Map<string, Element>} */
  roots = new Map();

  /** @param {Uint8Array<ArrayBuffer>} zip */
  async open(zip) {
    const view = new DataView(zip.buffer);
    const [short, long] = [(/** @type {number} */ at) => view.getUint16(at, true), (/** @type {number} */ at) => view.getUint32(at, true)];
    let end = zip.length - 22;
    while (long(end) !== 0x06054b50) end--;
    for (let at = long(end + 16); long(at) === 0x02014b50; at += 46 + short(at + 28) + short(at + 30) + short(at + 32)) {
      const header = long(at + 42);
      const start = header + 30 + short(header + 26) + short(header + 28);
      const stored = new Blob([zip.subarray(start, start + long(at + 20))]).stream();
      const data = short(at + 10) === 0 ? stored : stored.pipeThrough(new DecompressionStream("deflate-raw"));
      this.bytes.set(decoder.decode(zip.subarray(at + 46, at + 46 + short(at + 28))), new Uint8Array(await new Response(data).arrayBuffer()));
    }
    return this;
  }

  /** @param {string} name */
  root(name) {
    const root = this.roots.get(name) ?? parse(decoder.decode(this.bytes.get(name)));
    this.roots.set(name, root);
    return root;
  }

  get body() {
    return ensure(this.root("word/document.xml"), "w:body");
  }

  get links() {
    const name = "word/_rels/document.xml.rels";
    if (!this.bytes.has(name)) this.bytes.set(name, encoder.encode('<Relationships xmlns="http://schemas.openxmlformats.org/package/2006/relationships"/>'));
    return this.root(name);
  }

  /** The part that a link leads to. @param {(link: Element) => boolean} matches */
  linked(matches) {
    const target = [...this.links.children].find(matches)?.getAttribute("Target");
    return target ? this.root(target.startsWith("/") ? target.slice(1) : `word/${target}`) : undefined;
  }

  /** A part such as "comments", which is made if the file has none. @param {string} kind */
  part(kind, empty = `<w:${kind} xmlns:w="${W}"/>`, type = `${R}/${kind}`) {
    const found = this.linked((link) => link.getAttribute("Type") === type);
    if (found) return found;
    this.bytes.set(`word/${kind}.xml`, encoder.encode(empty));
    this.link(type, `${kind}.xml`);
    entry(this.root("[Content_Types].xml"), "Override", {
      PartName: `/word/${kind}.xml`, ContentType: `application/vnd.openxmlformats-officedocument.wordprocessingml.${kind}+xml`,
    });
    return this.root(`word/${kind}.xml`);
  }

  /** @param {string} type @param {string} target */
  link(type, target) {
    entry(this.links, "Relationship", { Id: `rId${newID()}`, Type: type, Target: target });
  }

  parts() {
    return new Map([...this.bytes].map(([name, data]) => [name, this.roots.has(name) ? encoder.encode(serialize(this.root(name))) : data]));
  }

  /** The file as `getOoxml` gives it. */
  flat() {
    const types = [...this.root("[Content_Types].xml").children];
    const parts = [...this.bytes].filter(([name]) => !name.startsWith("[") && !name.endsWith("/")).map(([name, data]) => {
      const declared = types.find((t) => t.getAttribute("PartName") === `/${name}`) ?? types.find((t) => name.endsWith(`.${t.getAttribute("Extension")}`));
      const content = /\.(xml|rels)$/.test(name) ? `<pkg:xmlData>${serialize(this.root(name))}</pkg:xmlData>` : `<pkg:binaryData>${base64(data)}</pkg:binaryData>`;
      return `<pkg:part pkg:name="/${name}" pkg:contentType="${declared?.getAttribute("ContentType")}">${content}</pkg:part>`;
    });
    return `<pkg:package xmlns:pkg="http://schemas.microsoft.com/office/2006/xmlPackage">${parts.join("")}</pkg:package>`;
  }
}

/** @param {Uint8Array} data */
export const base64 = (data) => btoa(Array.from(data, (byte) => String.fromCharCode(byte)).join(""));

/** @param {Element} list @param {string} name @param {Record<string, string>} attributes */
function entry(list, name, attributes) {
  const element = list.appendChild(list.ownerDocument.createElementNS(list.namespaceURI, name));
  for (const [key, text] of Object.entries(attributes)) element.setAttribute(key, text);
}
