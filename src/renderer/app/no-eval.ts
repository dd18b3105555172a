import { config } from 'zod';

// This must run before any schema is made, or zod would try `new Function`, which the content policy forbids.
config({ jitless: true });
