/** Aborts on Ctrl-C or SIGTERM, so that a command can clean up. A second signal ends the process at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  const stop = (signal: NodeJS.Signals): void => {
    process.off('SIGINT', stop).off('SIGTERM', stop);
    controller.abort(new Error(`Stopped by ${signal}.`));
  };
  process.on('SIGINT', stop).on('SIGTERM', stop);
  return controller.signal;
}
