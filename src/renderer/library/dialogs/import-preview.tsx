import { useState, type ReactElement } from 'react';
import { Group, Loader, ScrollArea, SimpleGrid, Stack, Text } from '@mantine/core';
import { useDebouncedValue } from '@mantine/hooks';
import { useQuery } from '@tanstack/react-query';
import type { ScanOptions } from '../../../core/records/scan-options.ts';
import { LABEL_STYLE } from '../../../core/report/marker-styles.ts';
import { abridged, count, counted } from '../../../core/wording.ts';
import { trpc, type Outputs } from '../../api/client.ts';
import { baseName } from '../../app/format.ts';
import { drawOverlay, drawPicture, overlayBox, overlaysOf, squareContext } from '../../canvas/overlay.ts';
import { framedView } from '../../canvas/viewport.ts';

type Preview = Outputs['datasets']['preview'];

const SIDE = 150;
const TYPING_MS = 350;

/** A sample is zoomed to its faces, so that a wrong origin or offset is easy to see. */
function Sample({ sample }: { sample: Preview['samples'][number] }): ReactElement {
  const { name, subject, sequence, faces, picture } = sample;
  const [image, setImage] = useState<HTMLImageElement>();

  const draw = (canvas: HTMLCanvasElement | null): void => {
    if (!canvas || !image) return;
    const overlays = overlaysOf('label', faces, LABEL_STYLE);
    const boxes = overlays.flatMap((overlay) => overlayBox(overlay) ?? []);
    const view = framedView('faces', picture, boxes, { width: SIDE, height: SIDE });
    const context = squareContext(canvas, SIDE);
    drawPicture(context, view, { ...picture, bitmap: image });
    for (const overlay of overlays)
      drawOverlay(context, view, overlay, { radius: 1.4, lineWidth: 1, outlined: false });
  };
  return (
    <Stack component="figure" m={0} gap={0} w={SIDE} title={name}>
      <img hidden alt="" src={picture.url} onLoad={(event) => setImage(event.currentTarget)} />
      <div className="thumbnail" style={{ height: SIDE }}>
        <canvas ref={draw} />
      </div>
      <Text component="figcaption" fz={11} mt={2} truncate>
        {baseName(name)}
        <Text inherit span display="block" c="dimmed" truncate>
          {[subject, sequence].filter(Boolean).join(' · ') || 'No subject'}
        </Text>
      </Text>
    </Stack>
  );
}

function Findings({ preview }: { preview: Preview }): ReactElement {
  const { layouts, complete, images, labelled, predicted, subjects, skipped, samples } = preview;
  return (
    <>
      <Text size="xs" component="output">
        <b>{layouts.join(', ')}</b>: {complete ? '' : 'in its first '}
        {counted(images, 'frame')}, {count(labelled)} with landmarks,{' '}
        {predicted > 0 && `${count(predicted)} with unchecked predictions, `}
        {counted(subjects, 'subject')}
      </Text>
      <SimpleGrid cols={3} spacing="xs" verticalSpacing={6}>
        {samples.map((sample, index) => (
          <Sample key={index} sample={sample} />
        ))}
      </SimpleGrid>
      {skipped.length > 0 && (
        <ScrollArea.Autosize mah={96} type="auto" offsetScrollbars="present" viewportProps={{ tabIndex: 0 }}>
          <Text size="xs" fw={600}>
            Some files will be skipped, in whole or in part
          </Text>
          {Array.from(
            Map.groupBy(skipped, ({ reason }) => reason),
            ([reason, files]) => (
              <Text key={reason} size="xs" c="dimmed" className="wraps" mb={4}>
                {abridged(files.map(({ file }) => baseName(file)))}: {reason}
              </Text>
            ),
          )}
        </ScrollArea.Autosize>
      )}
    </>
  );
}

/** What importing `path` would find. */
export function ImportPreview({ path, options }: { path: string; options: ScanOptions }): ReactElement {
  const [debounced] = useDebouncedValue(JSON.stringify({ path, options }), TYPING_MS);
  const request = JSON.parse(debounced) as { path: string; options: ScanOptions };
  const { data, error, isLoading } = useQuery(
    trpc.datasets.preview.queryOptions(request, {
      enabled: request.path !== '',
      trpc: { abortOnUnmount: true },
      // The preview reads only files, so a change in the library need not reload it.
      meta: { picture: true },
      gcTime: 0,
    }),
  );
  return (
    <Stack
      component="section"
      aria-label="Preview"
      className="outlined panel"
      p="xs"
      gap={6}
      w={492}
      mih={424}
    >
      {data ? (
        <Findings preview={data} />
      ) : (
        <Group m="auto" p="md" gap="xs" wrap="nowrap">
          {isLoading && <Loader size={14} />}
          <Text size="xs" c={error ? 'red' : 'dimmed'} className="wraps">
            {error?.message ??
              (isLoading ? 'Reading…' : 'Choose a folder to see its pictures and points here.')}
          </Text>
        </Group>
      )}
    </Stack>
  );
}
