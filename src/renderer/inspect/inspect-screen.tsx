import type { ReactElement } from 'react';

export function InspectScreen(): ReactElement {
  return <div className="column" />;
}
