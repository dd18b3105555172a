/** Part of the third migration. */
export const exchangeChanges = '';
