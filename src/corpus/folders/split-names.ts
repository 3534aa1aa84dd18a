const KINDS = [
  /^train(ing)?$/,
  /^(dev|devel(opment)?|val|valid(ation)?)$/,
  /^test(ing)?$/,
  /^eval(uation)?$/,
  /^enroll?(ment)?$/,
];

/** Which kind of split a folder such as `train` or `dev-clean` is named for, or -1. */
export function splitKind(name: string): number {
  const words = name.toLowerCase().split(/[-_. \d]+/);
  return KINDS.findIndex((kind) => words.some((word) => kind.test(word)));
}

const LIBRI_SPLIT = /^(train|dev|test)[-_](clean|other)([-_]\d+)?$/i;

/** Whether sibling folders are splits. Dev and Val may be people, and so may `test_1` and `test_2`. */
export function areSplits(names: readonly string[]): boolean {
  if (names.length > 0 && names.every((name) => LIBRI_SPLIT.test(name))) return true;
  const kinds = names.map(splitKind).filter((kind) => kind >= 0);
  return new Set(kinds).size > 1 && kinds.length > names.length / 2;
}

/** Whether a folder has just the name of a split, such as `train`. */
export function isPlainSplit(name: string): boolean {
  return KINDS.some((kind) => kind.test(name.toLowerCase()));
}

/** Whether folders that were taken for speakers are more likely splits, as `train` and `unseen` are. */
export function resembleSplits(names: readonly string[]): boolean {
  const count = (word: RegExp): number => names.filter((name) => word.test(name)).length;
  return (
    count(/^train(ing)?([^a-z]|$)/i) > 0 ||
    count(/^(test(ing)?|validation|eval(uation)?)$/i) >= names.length / 2
  );
}
