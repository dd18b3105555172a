import { NO_HEAD, type StoredClass } from '../../../contracts/measures.ts';
import { capitalised } from '../../app/format.ts';

export function className(name: StoredClass): string {
  return name === NO_HEAD ? 'No head' : capitalised(name);
}

export function degrees(angle: number): string {
  return `${Math.round(angle) + 0}°`.replace('-', '−');
}
