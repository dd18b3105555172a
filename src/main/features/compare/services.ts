export { runJob } from '../../jobs/worker-process.ts';
export { poseReport } from '../measures/pose/report.ts';
export { comparePoses } from '../measures/pose/scores.ts';
