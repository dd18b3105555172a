import { expect, test } from 'vitest';
import { allowCameraOnly } from '../../../src/main/desktop/permissions.ts';

const ours = { isMainFrame: true, requestingUrl: 'lineament://studio/' };

test.each([
  [true, 'media', ['video'], ours],
  [false, 'media', ['audio'], ours],
  [false, 'media', ['audio', 'video'], ours],
  [false, 'media', [], ours],
  [false, 'display-capture', ['video'], ours],
  [false, 'media', ['video'], { ...ours, isMainFrame: false }],
  [false, 'media', ['video'], { ...ours, requestingUrl: 'lineament://studio.example/' }],
])('%s for %s of %j by %j', (granted, permission, mediaTypes, asker) => {
  const answers: boolean[] = [];
  const session: any = {
    setPermissionCheckHandler: (check: any) =>
      answers.push(check(null, permission, '', { ...asker, mediaType: mediaTypes[0] ?? 'unknown' })),
    setPermissionRequestHandler: (request: any) =>
      request({}, permission, (answer: boolean) => answers.push(answer), { ...asker, mediaTypes }),
  };
  allowCameraOnly(session, 'lineament://studio/');
  expect(answers).toEqual([granted, granted]);
});
