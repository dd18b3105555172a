/** Part of the first migration, so it never changes once released. */
export const schemeTables = ``;
