import { defineConfig } from 'vitest/config';
import { BaseSequencer, type TestSpecification } from 'vitest/node';

const isLong = ({ moduleId }: TestSpecification): boolean =>
  /\/(?:rules\/check|crash\/\w+|simulation\/simulation|seats\/seats)\.test\.ts$/.test(moduleId);

/** These few take minutes. Started last, they would leave the other cores idle. */
class LongFirst extends BaseSequencer {
  override async sort(files: TestSpecification[]): Promise<TestSpecification[]> {
    return (await super.sort(files)).toSorted((a, b) => Number(isLong(b)) - Number(isLong(a)));
  }
}

export default defineConfig({
  test: {
    include: ['{core,adapters,apps,properties,docs}/**/*.test.{ts,tsx}'],
    // Time limits only catch hangs. Speed is the benchmarks' business.
    testTimeout: 180_000,
    hookTimeout: 180_000,
    expect: { poll: { timeout: 90_000, interval: 50 } },
    maxWorkers: 3,
    sequence: { sequencer: LongFirst },
  },
});
