export interface StageTime {
  readonly name: string;
  readonly seconds: number;
}

export interface StageTimer {
  /** Runs a stage, and adds its time to any that its name already has. */
  time<Result>(name: string, stage: () => Result | Promise<Result>): Promise<Result>;
  /** In the order in which they first ran. */
  stages(): StageTime[];
}

export function stageTimer(): StageTimer {
  const seconds = new Map<string, number>();
  return {
    async time(name, stage) {
      const started = performance.now();
      const result = await stage();
      seconds.set(name, (seconds.get(name) ?? 0) + (performance.now() - started) / 1000);
      return result;
    },
    stages: () => Array.from(seconds, ([name, total]) => ({ name, seconds: total })),
  };
}
