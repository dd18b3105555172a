import { config } from 'zod';

// Before any schema is made: zod would otherwise try `new Function`, which the content policy forbids.
config({ jitless: true });
