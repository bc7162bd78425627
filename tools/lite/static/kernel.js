// Stands in for Pyodide's own script in the kernel's worker, and readies the course's Python.
// The build puts SETTINGS above this line. Its paths are relative to this file.

const here = (path) => new URL(path, new URL(SETTINGS.self, location.href)).href;
const progress = new BroadcastChannel("evaltutor-kernel");
const kernel = Math.random();
const report = (text, share, failed = false) => progress.postMessage({ kernel, text, share, failed });

report("Downloading Python", 0.05);
try {
  importScripts(here(`${SETTINGS.pyodide}pyodide.js`));
} catch (error) {
  report(`Python could not be downloaded from ${here(SETTINGS.pyodide)}`, 0, true);
  throw error;
}
const loadPlainPyodide = self.loadPyodide;

// Python cannot wait for the database, so it reads a copy of the record that the page keeps fresh.
const page = new BroadcastChannel(`evaltutor-record ${new URL(here("..")).pathname}`);
let [stored, unconfirmed] = ["", []];
const recordArrives = new Promise((resolve) => {
  page.onmessage = ({ data }) => {
    if (data.text === undefined) return;
    stored = data.text;
    unconfirmed = unconfirmed.filter((line) => !stored.includes(line));
    resolve();
  };
  setTimeout(resolve, 10_000); // a page that cannot store anything says so itself
});
const record = {
  read: () => [stored, ...unconfirmed].join("\n"),
  append: (line) => (unconfirmed.push(line), page.postMessage({ lines: unconfirmed })),
};
page.postMessage({ lines: [] });

const start = async () => {
  const bundle = fetch(here("bundle.zip")).then((response) => response.arrayBuffer());
  const pyodide = await loadPlainPyodide({
    indexURL: here(SETTINGS.pyodide),
    // Named here, they download while Python itself starts.
    packages: [...SETTINGS.packages, ...SETTINGS.wheels.map(here)],
  });
  if (SETTINGS.packages.some((name) => !(name in pyodide.loadedPackages))) {
    throw new Error("a library could not be downloaded");
  }
  report("Starting Python", 0.5);
  pyodide.unpackArchive(await bundle, "zip", { extractDir: pyodide._api.sitepackages });
  await recordArrives;
  pyodide.registerJsModule("evaltutor_browser_record", record);
  pyodide.pyimport("evaltutor_browser_record");
  const steps = pyodide.pyimport("evaltutor_kernel").warm_up();

  // Imports take seconds here, so they go on while the learner reads. A cell runs between two.
  const step = () => {
    if (!pyodide.globals.has("pyodide_kernel")) return setTimeout(step, 100);
    const { done, value } = steps.next();
    report(...(done ? ["Ready", 1] : value.toJs()));
    if (!done) setTimeout(step, 20);
  };
  step();
  return pyodide;
};

self.loadPyodide = () =>
  start().catch((error) => {
    report(`Python could not start: ${error.message}`, 0, true);
    throw error;
  });
