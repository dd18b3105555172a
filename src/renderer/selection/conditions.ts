export { conditionsOf, SOURCE_FLAGS, withEntry, withPose } from '../../contracts/filter-conditions.ts';

/** To the API an empty list matches nothing, while an emptied field means no condition. */
export function orAny<Value>(values: Value[]): Value[] | undefined {
  return values.length > 0 ? values : undefined;
}
