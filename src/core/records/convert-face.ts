import { pointMapping, schemeById } from '../shapes/schemes.ts';
import { presentPoints, selectPoints } from '../shapes/shape.ts';
import type { Face } from './frame.ts';

interface ConvertedFace {
  /** This is the same object if it needed no change. */
  face: Face;
  /** The former numbers of the placed points that the new scheme lacks. */
  dropped: number[];
}

/** Brings each face into the scheme that `targetOf` gives for its own. No point moves. */
export function faceConverter(targetOf: (schemeId: string) => string): (face: Face) => ConvertedFace {
  const mappings = new Map<string, { to: string; mapping: number[] }>();
  return (face) => {
    if (!face.landmarks) return { face, dropped: [] };
    const { scheme, points, hidden = [] } = face.landmarks;
    if (!mappings.has(scheme)) {
      const to = schemeById(targetOf(scheme));
      const mapping = pointMapping(schemeById(scheme), to) ?? Array<number>(to.pointCount).fill(-1);
      mappings.set(scheme, { to: to.id, mapping });
    }
    const { to, mapping } = mappings.get(scheme)!;
    if (to === scheme) return { face, dropped: [] };
    const occluded = hidden.map((point) => mapping.indexOf(point)).filter((point) => point >= 0);
    const { pointConfidence } = face;
    return {
      face: {
        ...face,
        landmarks: { scheme: to, points: selectPoints(points, mapping), hidden: occluded },
        pointConfidence: pointConfidence && Float32Array.from(mapping, (from) => pointConfidence[from] ?? 0),
      },
      dropped: presentPoints(points).filter((point) => !mapping.includes(point)),
    };
  };
}
