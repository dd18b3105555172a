import { readSync } from 'node:fs';
import { SaxesParser } from 'saxes';
import { InputError } from '../../core/errors.ts';
import { withFile } from '../text.ts';

export const MAX_XML_DEPTH = 64;
/** Characters in one record, such as an image with all its faces. */
export const MAX_RECORD_CHARACTERS = 32 * 1024 * 1024;
const CHUNK_BYTES = 256 * 1024;

export interface XmlElement {
  name: string;
  attributes: Record<string, string>;
  children: XmlElement[];
  text: string;
}

export function childrenOf(element: XmlElement, name: string): XmlElement[] {
  return element.children.filter((child) => child.name === name);
}

/** A copy to keep: the parser's own strings are views that would hold the whole file in memory. */
export function keptAttributes(element: XmlElement): Record<string, string> {
  return structuredClone(element.attributes);
}

export function textOf(element: XmlElement, name: string): string | undefined {
  return childrenOf(element, name)[0]?.text.trim();
}

/** The name of the first element in the start of an XML file. */
export function rootName(head: string): string | undefined {
  return /<([a-z][\w-]*)/i.exec(head.replace(/<!--[^]*?(?:-->|$)/g, ''))?.[1];
}

/**
 * Streams a file, handing each element named in `records` to `take` with all that it holds.
 * `repair` may change each run of whole lines before it is parsed.
 */
export function readXml(
  path: string,
  records: readonly string[],
  take: (element: XmlElement) => void,
  repair = (lines: string): string => lines,
): void {
  const parser = new SaxesParser();
  const open: XmlElement[] = [];
  let depth = 0;
  let sinceRecord = 0;
  const addText = (text: string): void => {
    if (open.length > 0) open.at(-1)!.text += text;
  };
  parser.on('error', (error) => {
    throw new InputError(`It is not well-formed XML, at ${error.message}`);
  });
  parser.on('doctype', (doctype) => {
    if (doctype.includes('<!ENTITY')) throw new InputError('It declares XML entities, which are not read.');
  });
  parser.on('opentag', ({ name, attributes }) => {
    if (++depth > MAX_XML_DEPTH) throw new InputError(`It nests more than ${MAX_XML_DEPTH} levels deep.`);
    if (open.length === 0 && !records.includes(name)) return;
    const element = { name, attributes, children: [], text: '' };
    open.at(-1)?.children.push(element);
    open.push(element);
  });
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('closetag', () => {
    depth--;
    const element = open.pop();
    if (open.length === 0) sinceRecord = 0;
    if (element && open.length === 0) take(element);
  });

  withFile(path, (descriptor) => {
    const decoder = new TextDecoder();
    const chunk = Buffer.allocUnsafe(CHUNK_BYTES);
    let rest = '';
    for (let bytes; (bytes = readSync(descriptor, chunk)) > 0;) {
      const text = rest + decoder.decode(chunk.subarray(0, bytes), { stream: true });
      const end = text.lastIndexOf('\n') + 1 || text.length;
      rest = text.slice(end);
      if ((sinceRecord += end) > MAX_RECORD_CHARACTERS)
        throw new InputError('One element is larger than 32 MB.');
      parser.write(repair(parser.position === 0 ? text.slice(0, end).trimStart() : text.slice(0, end)));
    }
    parser.write(repair(rest)).close();
  });
}

const ESCAPES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;' };

/** ` name="value"` for each value that is defined. */
export function formatAttributes(attributes: Record<string, string | number | undefined>): string {
  let text = '';
  for (const [name, value] of Object.entries(attributes)) {
    if (value === undefined) continue;
    const escaped = String(value).replace(
      /[&<>"\t\n\r]/g,
      (found) => ESCAPES[found] ?? `&#${found.charCodeAt(0)};`,
    );
    text += ` ${name}="${escaped}"`;
  }
  return text;
}
