import type { ReactElement } from 'react';
import { Alert } from '@mantine/core';
import { useQuery } from '@tanstack/react-query';
import './appearance.css';
import { trpc, type Model } from '../../api/client.ts';
import { ErrorAlert } from '../../forms/error-alert.tsx';
import { ComponentPlots } from './component-plots.tsx';
import { ModeSliders } from './mode-sliders.tsx';

/** What an appearance model has learnt. */
export function AppearancePanel({ model: { name } }: { model: Model }): ReactElement {
  const { data, error } = useQuery(trpc.appearance.show.queryOptions({ model: name }));
  return (
    <>
      {data?.warnings.map((note) => (
        <Alert key={note} color="yellow" mx={12} mb={12} maw={720}>
          {note}
        </Alert>
      ))}
      <ErrorAlert error={error} />
      {data && (
        <>
          <ModeSliders key={name} views={data.views} />
          <ComponentPlots shapes={data.shapes} textures={data.textures} />
        </>
      )}
    </>
  );
}
