import { useState, type ReactElement } from 'react';
import { Pagination } from '@mantine/core';
import type { Page } from '../../contracts/library.ts';

/** The page to ask the API for, and the control that turns it. */
export function usePaging(limit: number): { page: Page; pager: (total: number) => ReactElement } {
  const [number, setNumber] = useState(1);
  return {
    page: { offset: (number - 1) * limit, limit },
    pager: (total) => (
      <Pagination
        size="xs"
        data-repeats
        hideWithOnePage
        total={Math.max(number, Math.ceil(total / limit))}
        value={number}
        onChange={setNumber}
        getControlProps={(control) => ({ 'aria-label': `${control} page` })}
      />
    ),
  };
}
