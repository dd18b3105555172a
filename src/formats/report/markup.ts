import { escapeXml } from '../labels/xml.ts';

/** A name may hold control characters, which XML forbids and TeX obeys. */
export function withoutControls(text: string): string {
  return text.replaceAll(/\p{Cc}/gu, ' ');
}

/** For SVG and HTML alike. */
export function markupText(text: string): string {
  return escapeXml(withoutControls(text));
}
