import { jobProcedure } from '../../api/procedures.ts';

export const synthesisRoutes = {
  datasets: {
    sampleLab: jobProcedure('sampleLab'),
    synthesise: jobProcedure('synthesise'),
  },
};
