export type { PersonalisationJobs as TeachingJobs } from './personalisation-jobs.ts';
