// JupyterLab loads an extension as a module federation container, which a bundler usually
// generates. This is that interface by hand, so the other files are plain ES modules with no build.

(() => {
  const baseUrl = document.currentScript.src;
  let sharedScope;

  async function importShared(packageName) {
    const [provider] = Object.values(sharedScope[packageName]);
    return (await provider.get())();
  }

  (window._JUPYTERLAB ??= {}).mdalab = {
    init(scope) {
      sharedScope = scope;
    },
    async get(modulePath) {
      const { createPlugins } = await import(new URL(modulePath, baseUrl));
      const plugins = await createPlugins(importShared);
      return () => plugins;
    },
  };
})();
