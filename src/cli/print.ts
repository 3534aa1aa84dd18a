export interface JsonFlag {
  readonly json?: boolean;
}

/** Control characters in a user's text would act on the terminal. */
export function printable(text: string): string {
  return text.replace(/[^\P{Cc}\n\t]/gu, (char) => `\\x${char.charCodeAt(0).toString(16).padStart(2, '0')}`);
}

/** Prints a command's result to stdout: one JSON object with --json, else lines for people. */
export function printResult(flags: JsonFlag, result: object, lines: () => readonly string[]): void {
  process.stdout.write(`${flags.json ? JSON.stringify(result, null, 2) : printable(lines().join('\n'))}\n`);
}

/** Rows of cells as lines, with the columns aligned. */
export function alignColumns(rows: readonly (readonly string[])[]): string[] {
  const widths: number[] = [];
  for (const row of rows) row.forEach((cell, i) => (widths[i] = Math.max(widths[i] ?? 0, cell.length)));
  return rows.map((row) =>
    row
      .map((cell, i) => cell.padEnd(widths[i]))
      .join('  ')
      .trimEnd(),
  );
}
