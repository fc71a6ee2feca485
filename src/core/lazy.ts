let lastLoad: Promise<unknown> = Promise.resolve();

/**
 * One of our modules, imported on first use. Loads take turns, because Pi's loader hands a module that is still
 * loading to a second importer half-made, and parallel calls would fail at random.
 */
export function lazy<Module>(load: () => Promise<Module>): () => Promise<Module> {
  let loading: Promise<Module> | undefined;
  return () => {
    if (!loading) lastLoad = loading = lastLoad.then(load, load);
    return loading;
  };
}
