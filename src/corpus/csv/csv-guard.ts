// A cell that a spreadsheet would run as a formula is written behind an apostrophe (CWE-1236).

const NUMBER = /^[+-](\d+(\.\d*)?|\.\d+)(e[+-]?\d+)?$/i;
/** Such as `-abc.wav`: with no operator or bracket, it can call nothing. */
const NAME = /^[+-][\p{L}\p{M}\p{N}_./ -]*$/u;
const ARITHMETIC = /^[+-][./ -]*\d[\d./ -]*$/;

function wouldRun(cell: string): boolean {
  if (!/^(\s*[=@+＝＠＋－-]|[\t\r])/.test(cell)) return false;
  if (NUMBER.test(cell)) return false;
  return !NAME.test(cell) || ARITHMETIC.test(cell);
}

/** Text that already looks guarded is guarded again, which is what lets every cell come back unchanged. */
function needsGuard(cell: string): boolean {
  return wouldRun(cell.startsWith("'") ? cell.replace(/^'+/, '') : cell);
}

export function guardCell(cell: string): string {
  return needsGuard(cell) ? `'${cell}` : cell;
}

export function unguardCell(cell: string): string {
  return cell.startsWith("'") && needsGuard(cell) ? cell.slice(1) : cell;
}
