// Runs one suite, and sends its results to the process that asked.
import { suites } from './suites.ts';

for (const result of await suites[process.argv[2]!]!()) await new Promise((sent) => process.send!(result, sent));
process.exit();
