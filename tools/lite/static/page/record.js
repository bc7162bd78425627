// Keep the learner's record for the kernels, which cannot reach the files at an http:// address.

const RECORD = "progress.jsonl";
const recordChannel = new BroadcastChannel(`evaltutor-record ${new URL("..", location.href).pathname}`);
const textOf = (file) => (file ? new TextDecoder().decode(bytesOf(file)) : "");

/** Add the lines that the record lacks, since every tab hears each kernel. Returns its text. */
async function addToRecord(files, lines) {
  const stored = await files.get(RECORD);
  const text = textOf(stored);
  const known = new Set(text.split(/\r?\n/));
  const added = lines.filter((line) => line && !known.has(line)).map((line) => `${line}\n`);
  if (!added.length) return text;
  const ending = utf8((/[^\n]$/.test(text) ? "\n" : "") + added.join(""));
  const file = readFile(RECORD, new Uint8Array([...(stored ? bytesOf(stored) : []), ...ending]));
  files.put(RECORD, file);
  return textOf(file);
}

async function shareRecord(lines = []) {
  recordChannel.postMessage({ text: await withFiles((files) => addToRecord(files, lines)) });
}

function keepRecord(contents) {
  recordChannel.onmessage = ({ data }) => data.lines && shareRecord(data.lines).catch(cannotSave);
  contents.fileChanged.connect((_, { oldValue, newValue }) => {
    if ([oldValue?.path, newValue?.path].includes(RECORD)) shareRecord().catch(cannotSave);
  });
}
