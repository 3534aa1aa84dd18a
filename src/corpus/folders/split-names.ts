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

/** Whether sibling folders are splits. Dev and Val may be people, and so may `test_1` and `test_2`. */
export function areSplits(names: readonly string[]): boolean {
  const kinds = names.map(splitKind).filter((kind) => kind >= 0);
  return new Set(kinds).size > 1 && kinds.length > names.length / 2;
}

/** Whether a folder has just the name of a split, such as `train`. */
export function isPlainSplit(name: string): boolean {
  return KINDS.some((kind) => kind.test(name.toLowerCase()));
}
