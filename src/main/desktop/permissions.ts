import type { Session } from 'electron';

interface Requester {
  isMainFrame: boolean;
  requestingUrl?: string;
}

/** Lets the page at `home` use a camera, and refuses all else. Without a check handler, Electron passes every check. */
export function allowCameraOnly(
  session: Pick<Session, 'setPermissionCheckHandler' | 'setPermissionRequestHandler'>,
  home: string,
): void {
  const isOurMedia = (permission: string, { isMainFrame, requestingUrl }: Requester): boolean =>
    permission === 'media' && isMainFrame && requestingUrl?.startsWith(home) === true;
  session.setPermissionCheckHandler(
    (_contents, permission, _origin, details) =>
      isOurMedia(permission, details) && details.mediaType === 'video',
  );
  session.setPermissionRequestHandler((_contents, permission, grant, details) => {
    const types = 'mediaTypes' in details ? details.mediaTypes : undefined;
    grant(isOurMedia(permission, details) && types?.length === 1 && types[0] === 'video');
  });
}
