import { useState, type ReactElement } from 'react';
import { Pagination } from '@mantine/core';
import type { Page } from '../../contracts/library.ts';

/** The page to ask the API for, and the control that turns it. */
export function usePaging(limit: number): { page: Page; pager: (total: number) => ReactElement } {
  const [number, setNumber] = useState(1);
  return {
    page: { offset: (number - 1) * limit, limit },
    pager: (total) => {
      const pages = Math.ceil(total / limit);
      // The last page goes when its items do. A total of 0 may only mean that it is not known yet.
      if (pages > 0 && number > pages) setNumber(pages);
      return (
        <Pagination
          size="xs"
          data-repeats
          hideWithOnePage
          total={pages}
          value={number}
          onChange={setNumber}
          getControlProps={(control) => ({ 'aria-label': `${control} page` })}
        />
      );
    },
  };
}
