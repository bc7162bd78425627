// Join the other scripts to JupyterLite. The build puts them all in the page, in one scope.

function addBar(app) {
  const failing = (what) => (error) => tell("file", `${what}: ${error.message}.`, { failed: true });
  part("all").onclick = () => downloadAll().catch(failing("Your work could not be downloaded"));
  part("one").onclick = () => downloadOne(app);
  part("open").onclick = () => part("file").click();
  part("file").onchange = ({ target }) => {
    const [chosen] = target.files;
    target.value = "";
    untell("file");
    if (chosen) openFile(app, chosen).catch(failing(`${chosen.name} could not be opened`));
  };
  part("bar").hidden = false;
  document.getElementById("jp-top-panel").append(part("bar"));
}

function welcome() {
  const key = "evaltutor-welcomed-1";
  if (localStorage.getItem(key)) return;
  const text = "Your work is saved as you type, in this browser only. To keep a copy, click “Download my work”.";
  tell("welcome", text, { dismissed: () => localStorage.setItem(key, "yes") });
}

/** JupyterLite reuses any session of the same file name, so exercises would see the solutions' functions. */
function keepKernelsApart(sessions) {
  const startNew = sessions.startNew.bind(sessions);
  sessions.startNew = (options, ...rest) => startNew({ ...options, name: options.path }, ...rest);
}

async function start(app) {
  const { contents, sessions } = app.serviceManager;
  keepKernelsApart(sessions);
  adaptAsTheyOpen(contents);
  database = openStore(contents.defaultDrive);
  keepRecord(contents);
  const updated = recoverUnsaved().then(bringUpdates).then(welcome).catch(cannotSave);
  await app.started;
  saveAsTheyWork(app);
  await Promise.all([app.restored, updated]);
  addBar(app);
  await followLink(app);
}

makeRoomForStrip();
watchKernels();
// JupyterLite sets this just before it starts the application.
Object.defineProperty(window, "jupyterapp", {
  configurable: true,
  set(app) {
    Object.defineProperty(window, "jupyterapp", { value: app });
    start(app).catch((error) => tell("link", `The notebook could not be opened: ${error.message}.`, { failed: true }));
  },
});
