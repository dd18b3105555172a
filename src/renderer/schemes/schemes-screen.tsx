import type { ReactElement } from 'react';

export function SchemesScreen(): ReactElement {
  return <div className="column" />;
}
