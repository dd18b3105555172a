import { useLocalStorage } from '@mantine/hooks';
import { IconGizmo, IconTriangles } from '@tabler/icons-react';
import { useQuery } from '@tanstack/react-query';
import type { ReactElement } from 'react';
import type { FrameSummary } from '../api/client.ts';
import { pictureQuery } from '../api/pictures.ts';
import { frameName } from '../app/format.ts';
import { ErrorAlert } from '../app/layout.tsx';
import { IconButton } from '../forms/buttons.tsx';
import { useShortcuts } from '../forms/shortcuts.ts';
import { LandmarkCanvas, type ViewProps } from './landmark-canvas.tsx';
import type { Overlay } from './overlay.ts';
import { POSE_SWITCHES, drawPoseMarks, type PoseView } from './pose-marks.ts';

function PoseSwitch({
  name,
  view,
  onChange,
}: {
  name: keyof PoseView;
  view: PoseView;
  onChange: (view: PoseView) => void;
}): ReactElement {
  const { label, key } = POSE_SWITCHES[name];
  const toggle = (): void => onChange({ ...view, [name]: !view[name] });
  useShortcuts({ [key]: toggle });
  return (
    <IconButton
      label={label}
      keys={key}
      icon={name === 'mesh' ? IconTriangles : IconGizmo}
      aria-pressed={view[name]}
      onClick={toggle}
    />
  );
}

/** A frame of the library on the landmark canvas. The axes are those of the overlay that lies on top. */
export function FrameCanvas({
  frame,
  overlays,
  ...viewing
}: ViewProps & {
  frame: FrameSummary;
  overlays: readonly Overlay[];
}): ReactElement {
  const picture = useQuery(pictureQuery(frame));
  const [view, setView] = useLocalStorage<PoseView>({
    key: 'pose-view',
    defaultValue: { mesh: false, axes: false },
    getInitialValueInEffect: false,
  });
  const faces = overlays.map(({ landmarks, style }) => ({ landmarks, colour: style.colour })).reverse();
  return (
    <LandmarkCanvas
      {...viewing}
      frameKey={frame.id}
      label={`${frameName(frame)} with its landmarks`}
      picture={picture.data}
      overlays={overlays}
      drawUnder={(context, viewport) => drawPoseMarks(context, view, viewport, faces)}
      buttons={(['mesh', 'axes'] as const).map((name) => (
        <PoseSwitch key={name} name={name} view={view} onChange={setView} />
      ))}
    >
      <div className="canvas-notice">
        <ErrorAlert error={picture.error} />
      </div>
    </LandmarkCanvas>
  );
}
