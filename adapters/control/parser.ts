import { setFlagsFromString } from 'node:v8';

/**
 * For a process that makes only a few requests. The HTTP parser is WebAssembly, and optimising it takes V8 longer than
 * they do, and holds up the exit. Call this after start-up: earlier, it would cost Node's modules their compile cache.
 */
export const leaveParserUnoptimised = (): void => setFlagsFromString('--liftoff-only');
