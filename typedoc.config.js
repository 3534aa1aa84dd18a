// `npm run docs:api`. It fails on a type that a public signature needs but that is not exported, unless the type
// is a mere shorthand marked @inline, or is listed here.

/** Constants that only spell out a union of strings. */
const CHOICE_LISTS = [
  'ABX_AVERAGINGS',
  'ARRAY_OF',
  'DECISIONS',
  'DTW_DISTANCES',
  'EXPORT_FORMATS',
  'KERNEL_VARIANTS',
  'LABEL_ENCODINGS',
  'LAST_BATCH_CHOICES',
  'NOISE_KINDS',
  'STORE_DTYPES',
  'TEXT_UNITS',
  'TRANSFORM_NAMES',
  'UNSURE_REASONS',
  'WEIGHTS',
];
/** Parts that users pass along but never open, and that may change. */
const OPAQUE_TYPES = [
  'Enrolled',
  'EnrolledRecording',
  'Parts',
  'PreparedIvectors',
  'PreparedJfa',
  'PreparedUbm',
  'SegmenterModel',
  'StoreAccess',
  'ThresholdMargins',
  'TrialDecisions',
  'Branch',
];

export default {
  // The built declarations, as users get them: in the source, the checks stand in front of each function.
  entryPoints: ['dist/node/entries/*.d.ts'],
  tsconfig: 'tsconfig.docs.json',
  plugin: ['typedoc-plugin-markdown', './scripts/api-pages.js'],
  out: 'docs/api',
  router: 'module',
  useCodeBlocks: true,
  expandParameters: true,
  expandObjects: true,
  hidePageHeader: true,
  hideBreadcrumbs: true,
  parametersFormat: 'table',
  interfacePropertiesFormat: 'table',
  classPropertiesFormat: 'table',
  typeAliasPropertiesFormat: 'table',
  typeDeclarationFormat: 'table',
  propertyMembersFormat: 'table',
  tableColumnSettings: { hideInherited: true, hideModifiers: true, hideOverrides: true },
  groupOrder: ['Functions', 'Classes', 'Variables', '*'],
  name: 'Sonorant',
  readme: 'none',
  disableSources: true,
  skipErrorChecking: true,
  intentionallyNotExported: [...CHOICE_LISTS, ...OPAQUE_TYPES],
  excludeExternals: true,
  treatWarningsAsErrors: true,
};
