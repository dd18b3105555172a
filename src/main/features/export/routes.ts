import { jobProcedure } from '../../api/procedures.ts';

export const exportRoutes = {
  frames: {
    export: jobProcedure('export'),
    exportCrops: jobProcedure('crops'),
  },
};
