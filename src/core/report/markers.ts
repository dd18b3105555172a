export type MarkerShape = 'circle' | 'square' | 'triangle' | 'diamond' | 'cross' | 'plus';

/** Colour and shape both tell overlays apart, for eyes that confuse red with green. */
export interface MarkerStyle {
  colour: string;
  marker: MarkerShape;
}

const OUTLINES: Record<MarkerShape, string> = {
  circle: 'M1 0A1 1 0 0 1-1 0A1 1 0 0 1 1 0Z',
  square: 'M-.9-.9H.9V.9H-.9Z',
  triangle: 'M0-1.3 1.2.8H-1.2Z',
  diamond: 'M0-1.3 1.3 0 0 1.3-1.3 0Z',
  cross: 'M-.8-1.2 0-.4.8-1.2 1.2-.8.4 0 1.2.8.8 1.2 0 .4-.8 1.2-1.2.8-.4 0-1.2-.8Z',
  plus: 'M-.3-1.4H.3V-.3H1.4V.3H.3V1.4H-.3V.3H-1.4V-.3H-.3Z',
};

/** SVG path data of a marker of radius about 1 around the origin, for the canvas, legends and charts alike. */
export function markerOutline(marker: MarkerShape): string {
  return OUTLINES[marker];
}
