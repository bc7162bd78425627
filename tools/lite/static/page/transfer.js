// Take work out of this browser, and bring work or a handout in.

const COURSE_FOLDER = "evaltutor-course";
const MARKER = ".evaltutor-work.json";
const LITTER = /(^|\/)(\.|__MACOSX\/|__pycache__\/|Thumbs\.db$|desktop\.ini$)|\/$/;

function bytesOf({ format, content }) {
  if (format === "base64") return Uint8Array.from(atob(content), (letter) => letter.charCodeAt(0));
  if (content?.cells) content = asStored(content).content;
  return utf8(typeof content === "string" ? content : `${JSON.stringify(content, null, 1)}\n`);
}

function download(name, blob) {
  Object.assign(element("a"), { download: name, href: URL.createObjectURL(blob) }).click();
}

async function downloadAll() {
  await synchronise();
  // If the browser cannot save, what is open is still rescued.
  const stored = await withFiles((files) => files.all()).catch((error) => (cannotSave(error), []));
  const files = new Map(stored.map((file) => [file.path, file]));
  for (const context of documents.keys()) {
    const [mine, saved] = [fileOf(context), files.get(context.path)];
    const differs = saved && workIn(saved) !== workIn(mine);
    if (differs) files.set(`previous/last saved/${context.path}`, saved);
    files.set(context.path, mine);
  }
  files.set(MARKER, { content: { format: 1 } });
  download(`${COURSE_FOLDER}.zip`, zip([...files].map(([path, file]) => [`${COURSE_FOLDER}/${path}`, bytesOf(file)])));
}

function downloadOne(app) {
  const context = app.shell.currentWidget?.context;
  if (!context?.isReady || !context.model.cells) return tell("file", "Open the notebook that you want to download first.");
  download(context.path.split("/").at(-1), new Blob([bytesOf(fileOf(context))], { type: "application/x-ipynb+json" }));
}

function readNotebook(bytes) {
  const text = new TextDecoder().decode(bytes).trim();
  if (!text) throw new Error("it is empty");
  if (text.startsWith("<")) throw new Error("it is a web page, and no notebook. Download the .ipynb file itself");
  let notebook;
  try {
    notebook = JSON.parse(text);
  } catch {
    throw new Error(text.startsWith("{") ? "it is damaged or cut short" : "it is neither a notebook (.ipynb) nor a zip");
  }
  if (notebook?.nbformat < 4) throw new Error(`it is in the old notebook format ${notebook.nbformat}`);
  const isCell = (cell) => cell?.cell_type && [cell.source].flat().every((line) => typeof line === "string");
  if (!Array.isArray(notebook?.cells) || !notebook.cells.every(isCell)) throw new Error("it does not hold a notebook's cells");
  // A file cannot vouch for itself: scripts in trusted outputs would run as it opens.
  for (const cell of notebook.cells) cell.metadata = { ...cell.metadata, trusted: undefined };
  return asStored(JSON.parse(JSON.stringify(notebook)));
}

function readFile(path, bytes) {
  if (path.endsWith(".ipynb")) return readNotebook(bytes);
  try {
    return { type: "file", format: "text", content: new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(bytes) };
  } catch {
    return { type: "file", format: "base64", content: btoa(bytes.reduce((text, byte) => text + String.fromCharCode(byte), "")) };
  }
}

/** JupyterLite takes a colon for a drive's, and a percent sign for an escape. */
const safeName = (path) => path.normalize().replace(/[%:]/g, "_");

/** The entries of a zip, by their paths within the course folder, however deep that lies. */
function courseEntries(entries) {
  entries = entries.map(([path, bytes]) => [safeName(path.replaceAll("\\", "/").replace(/^(\.?\/)+/, "")), bytes]);
  const marker = entries.find(([path]) => path.split("/").at(-1) === MARKER);
  if (marker && JSON.parse(new TextDecoder().decode(marker[1])).format !== 1) {
    throw new Error("it comes from a newer version of the course");
  }
  entries = entries.filter(([path]) => !LITTER.test(path));
  if (!entries.some(([path]) => path.endsWith(".ipynb"))) throw new Error("the zip holds no notebook");
  const inCourse = new RegExp(`^(.*/)?${COURSE_FOLDER}/|^(.*?/)??(?=(notebooks|exercises|solutions|previous)/)`);
  const root = marker?.[0].slice(0, -MARKER.length) ?? entries.map(([path]) => path.match(inCourse)?.[0]).find((found) => found !== undefined) ?? "";
  return entries.map(([path, bytes]) => [path.startsWith(root) ? path.slice(root.length) : path, bytes]);
}

/** Store a file without harm to other work. Returns where its work now is. */
async function place(files, path, file, latest) {
  if (path === RECORD) return addToRecord(files, textOf(file).split(/\r?\n/)).then(() => path);
  const present = await files.get(path);
  const isPlain = (each) => isUntouched(each) || checksumOf(each) === latest.get(path);
  if (present && workIn(present) === workIn(file)) return path;
  if (present && latest.has(path) && isPlain(file)) return path;
  if (present && !(latest.has(path) && isPlain(present))) return files.add(path, file, "from file");
  if (present) await files.add(`previous/${path}`, present);
  files.put(path, file);
  return path;
}

async function openFile(app, chosen) {
  if (chosen.size > MAX_BYTES) throw new Error(TOO_LARGE);
  const [bytes, latest] = [new Uint8Array(await chosen.arrayBuffer()), await delivered];
  const isZip = bytes[0] === 0x50 && bytes[1] === 0x4b;
  const [incoming, news] = [[], []];
  if (isZip) {
    for (const [path, content] of courseEntries(await unzip(bytes))) {
      try {
        incoming.push([path, readFile(path, content)]);
      } catch (error) {
        news.push(`${path} was left out: ${error.message}.`);
      }
    }
  } else {
    const file = readNotebook(bytes);
    const name = `${safeName(chosen.name).replace(/^\.+|(\.(ipynb|json|txt))+$/gi, "")}.ipynb`;
    // One of the course's own goes back to its folder, where its links work.
    incoming.push([latest.has(stampOf(file)?.path) ? stampOf(file).path : name, file]);
  }
  const failed = news.length > 0;
  await synchronise();
  const places = await withFiles(async (files) => {
    const places = [];
    for (const [path, file] of incoming) places.push(await place(files, path, file, latest));
    return places;
  });
  askToPersist();
  await shareRecord();
  await bringUpdates();
  await synchronise();
  otherTabs.postMessage(places);
  const beside = places.filter((path, index) => path !== incoming[index][0]);
  if (isZip) news.unshift(`Your work from ${chosen.name} is now in this browser. Find it in the folders on the left.`);
  if (beside.length) news.push(`Different work was here under the same name, and is unchanged. The file's version is beside it: ${listed(beside)}.`);
  if (news.length) tell("file", news.join(" "), { failed });
  await app.commands.execute("filebrowser:refresh");
  if (!isZip) await show(app, places[0]);
}
