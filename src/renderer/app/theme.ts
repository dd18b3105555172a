import { createTheme, type CSSVariablesResolver } from '@mantine/core';

const compact = { defaultProps: { size: 'xs' } };
const field = { defaultProps: { size: 'xs', inputWrapperOrder: ['label', 'input', 'description', 'error'] } };

export const theme = createTheme({
  primaryColor: 'indigo',
  primaryShade: 7,
  defaultRadius: 'sm',
  cursorType: 'pointer',
  fontFamily: 'system-ui, sans-serif',
  fontSizes: { xs: '0.78rem', sm: '0.84rem', md: '0.875rem' },
  headings: { fontWeight: '600' },
  colors: {
    dark: [
      '#d4d6db',
      '#b8bbc2',
      '#9a9ea7',
      '#70747d',
      '#3d4047',
      '#33353b',
      '#26282d',
      '#1b1c1f',
      '#161719',
      '#101113',
    ],
  },
  components: {
    Autocomplete: field,
    MultiSelect: field,
    NumberInput: field,
    Select: field,
    TagsInput: field,
    Textarea: field,
    TextInput: field,
    Button: compact,
    Checkbox: compact,
    Radio: compact,
    RadioGroup: compact,
    SegmentedControl: compact,
    Switch: compact,
    Alert: { defaultProps: { p: 'xs' } },
    Badge: { defaultProps: { variant: 'light', size: 'sm', radius: 'sm', tt: 'none', fw: 600 } },
    Menu: { defaultProps: { shadow: 'md', position: 'bottom-end' } },
    Modal: {
      // Nothing behind a dialog scrolls, and the lock would add a style sheet that the content policy forbids.
      defaultProps: {
        lockScroll: false,
        closeButtonProps: { 'aria-label': 'Close' },
        yOffset: 40,
        overlayProps: { backgroundOpacity: 0.4 },
      },
      styles: { title: { fontWeight: 600 } },
    },
    Table: { defaultProps: { fz: 'xs', verticalSpacing: 5 } },
    Tooltip: { defaultProps: { openDelay: 400, fz: 'xs' } },
  },
});

export const cssVariables: CSSVariablesResolver = () => ({
  variables: {},
  light: {
    '--line': '#e1e3e8',
    '--panel': '#f7f8fa',
    '--well': '#e9ebef',
    '--mantine-color-dimmed': '#626873',
    '--mantine-color-placeholder': '#7d838e',
  },
  dark: {
    '--line': '#303238',
    '--panel': '#202125',
    '--well': '#111214',
    '--mantine-color-placeholder': '#858a94',
  },
});
