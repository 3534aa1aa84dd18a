// A vitest reporter that prints failures and `N passed, M failed`, and adds that line to the file SONORANT_TALLY.
import { appendFileSync } from 'node:fs';

export default class TallyReporter {
  onInit(vitest) {
    // Tests that a name pattern leaves out count as skipped, but were never asked for.
    this.maySkip = !process.env.SONORANT_FORBID_SKIPS || Boolean(vitest.config.testNamePattern);
  }

  onTestRunEnd(modules, crashes) {
    const failures = crashes.map((error) => error.message);
    let passed = 0;
    for (const module of modules) {
      const fail = (name, reason) => failures.push(`${module.relativeModuleId} > ${name}: ${reason}`);
      for (const suite of [module, ...module.children.allSuites()])
        for (const error of suite.errors()) fail(suite.fullName ?? 'setup', error.message);
      for (const test of module.children.allTests()) {
        const { state, errors } = test.result();
        if (state === 'passed') passed++;
        else if (state === 'failed') fail(test.fullName, errors[0].message);
        else if (!this.maySkip) fail(test.fullName, 'It was skipped.');
      }
    }
    for (const failure of failures) console.error(`FAILED ${failure}`);
    const line = `${passed} passed, ${failures.length} failed`;
    console.log(line);
    if (process.env.SONORANT_TALLY) appendFileSync(process.env.SONORANT_TALLY, `${line}\n`);
    if (failures.length > 0 || passed === 0) process.exitCode = 1;
  }
}
