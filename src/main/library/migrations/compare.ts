/** Earlier experiments name their model and teacher. One that was renamed since is known by its job's report. */
function referById(role: 'model' | 'teacher'): string {
  const name = `(experiments.recipe ->> '$.${role}')`;
  const earlier = 'models.created_at <= experiments.created_at';
  return `UPDATE experiments SET recipe = json_set(recipe, '$.${role}', coalesce(
      (SELECT 'id:' || max(models.id) FROM models JOIN jobs ON jobs.id = job_id
       WHERE ${earlier} AND jobs.result ->> '$.model.name' = ${name}),
      (SELECT 'id:' || max(id) FROM models WHERE ${earlier} AND name = ${name}),
      ${name} || ' (removed)'))
    WHERE ${name} NOT IN ('face68', 'face49', 'eyes14', 'views68', 'aam');`;
}

/** Part of the third migration. */
export const compareChanges = `
  ${referById('model')}
  ${referById('teacher')}
  UPDATE experiments SET recipe = json_set(recipe, '$.datasetIds', json((
    SELECT json_group_array(datasets.id) FROM datasets, json_each(experiments.recipe, '$.data')
    WHERE value IN (name, name || ' (synthetic)'))));
`;
