import { Alert, Group, SegmentedControl, Tabs, Text } from '@mantine/core';
import { IconDownload } from '@tabler/icons-react';
import { memo, type ReactElement } from 'react';
import { groupingName, type Grouping } from '../../contracts/comparison.ts';
import { errorMetrics, type ErrorMetric } from '../../core/metrics/error-metrics.ts';
import { availableMetrics } from '../../core/metrics/scores.ts';
import { capitalised, counted } from '../../core/wording.ts';
import { api } from '../api/client.ts';
import { Small } from '../app/layout.tsx';
import { ReportExportDialog } from '../charts/report-export-dialog.tsx';
import { IconButton } from '../forms/buttons.tsx';
import { openDialog } from '../forms/dialogs.tsx';
import { useShortcuts } from '../forms/shortcuts.ts';
import { Breakdown, GroupsTab, useGroupings } from './breakdown.tsx';
import { TABS, type CompareSettings, type ComparisonProps } from './compare-state.ts';
import { CorrectionsTab } from './corrections-tab.tsx';
import { PointsTab } from './points-tab.tsx';
import { ScoresTab } from './scores-tab.tsx';
import { YawTab } from './yaw-tab.tsx';

const METRIC_LABELS: Record<ErrorMetric, string> = {
  nme: 'NME',
  all: 'RMSE',
  eyeCorners: 'Eye corners',
  mouthCorners: 'Mouth corners',
};

function after<Item>(items: readonly Item[], item: Item): Item {
  return items[(items.indexOf(item) + 1) % items.length]!;
}

function Panel(props: ComparisonProps): ReactElement {
  const { request, comparison, settings, change, browse } = props;
  const { faces, points } = comparison.runs[0]!.scores;
  const groupings = useGroupings(props);
  const usable = availableMetrics(comparison.runs);
  const exportReport = (): void => {
    const by: Grouping[] = [
      { kind: 'subject' },
      { kind: 'head-yaw' },
      ...(groupings.chosen ? [groupings.chosen] : []),
    ];
    openDialog(
      <ReportExportDialog
        title="Export tables and curves"
        newName="comparison"
        note={`Broken down by ${by.map(groupingName).join(' and by ')}.`}
        write={(target) => api.compare.export.mutate({ ...request, ...target, groupings: by })}
      />,
    );
  };
  const setMetric = (metric: ErrorMetric): void => {
    change({ metric });
    // A range is in the units of the metric that it was picked on.
    if (props.browsing.range) browse({ range: undefined });
  };
  useShortcuts({
    M: () => setMetric(after(usable, settings.metric)),
    T: () => change({ tab: after(TABS, settings.tab) }),
  });
  return (
    <aside className="side right" style={{ width: 'clamp(440px, 35vw, 640px)' }} aria-label="Scores">
      <Tabs
        className="column"
        value={settings.tab}
        onChange={(tab) => change({ tab: tab as CompareSettings['tab'] })}
        styles={{ tab: { fontSize: 'var(--mantine-font-size-xs)', padding: '0 8px' } }}
      >
        <Group gap={6} wrap="nowrap" className="bar" pl={2}>
          <Tabs.List h="100%" style={{ flexWrap: 'nowrap', '--tab-border-color': 'transparent' }}>
            {TABS.map((tab) => (
              <Tabs.Tab key={tab} value={tab}>
                {capitalised(tab)}
              </Tabs.Tab>
            ))}
          </Tabs.List>
          <IconButton
            style={{ marginLeft: 'auto' }}
            label="Export tables and curves"
            icon={IconDownload}
            onClick={exportReport}
          />
        </Group>
        {settings.tab !== 'corrections' && (
          <Small px={12} pt={4}>
            {counted(faces, 'face')}, {counted(points, 'point')}
          </Small>
        )}
        {settings.tab !== 'corrections' && comparison.warnings.length > 0 && (
          <Alert color="yellow" flex="none" mx={12} mt={4} py={4} role="note" className="wraps">
            <Text size="xs">{comparison.warnings.join(' ')}</Text>
          </Alert>
        )}
        {settings.tab !== 'points' && settings.tab !== 'corrections' && (
          <SegmentedControl
            aria-label="Error metric"
            mx={12}
            my={6}
            flex="none"
            data={errorMetrics.map((value) => ({
              value,
              label: METRIC_LABELS[value],
              disabled: !usable.includes(value),
            }))}
            value={settings.metric}
            onChange={setMetric}
          />
        )}
        <Tabs.Panel
          key={settings.tab}
          value={settings.tab}
          className="column"
          tabIndex={0}
          style={{ overflowY: 'auto' }}
        >
          {settings.tab === 'scores' && <ScoresTab {...props} />}
          {settings.tab === 'points' && <PointsTab {...props} />}
          {settings.tab === 'subjects' && <Breakdown {...props} by={{ kind: 'subject' }} />}
          {settings.tab === 'groups' && <GroupsTab {...props} groupings={groupings} />}
          {settings.tab === 'yaw' && <YawTab {...props} />}
          {settings.tab === 'corrections' && <CorrectionsTab {...props} />}
        </Tabs.Panel>
      </Tabs>
    </aside>
  );
}

function withoutPlace({ settings, browsing }: ComparisonProps): string {
  return JSON.stringify({ ...settings, browsing: { ...browsing, index: 0 } });
}

/** Stepping through faces does not wait for the charts to be drawn again. */
export const ScorePanel = memo(
  Panel,
  (a, b) => a.comparison === b.comparison && withoutPlace(a) === withoutPlace(b),
);
