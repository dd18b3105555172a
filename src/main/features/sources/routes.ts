import { jobProcedure } from '../../api/procedures.ts';

export const sourceRoutes = {
  datasets: {
    relink: jobProcedure('relink'),
  },
  frames: {
    check: jobProcedure('check'),
  },
};
