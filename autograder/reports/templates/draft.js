// The marks made on this page. The browser keeps them until staff save them as a staff CSV.
//
// A mark is { student, version, item, score, rubric, comment, id, replaces, saved }. Its scores are
// text, as typed. An entry is a row of a staff CSV that the grader has read.

const [TOTAL, FULL_POINTS] = data.staff.total;
const [DAYS_LATE, MAX_DAYS_LATE] = data.staff.daysLate;
const STORE = `rlgrade ${data.staff.folder} `;
const draft = new Map();
let isKept = true; // False once the browser has refused to store something.

const keyOf = (student, item) => JSON.stringify([student.id, student.version, item]);
const numberIn = (text) => (/^\s*(\d+[.,]?\d*|[.,]\d+)\s*$/.test(text) ? Number(text.replace(",", ".")) : NaN);
const exact = (value) => String(Number(value.toFixed(6)));
const scoreOf = (mark) => (mark.score.trim() ? exact(numberIn(mark.score)) : "");
const referenceTo = (mark) => `${mark.id}:${scoreOf(mark)}`;

/** Each mark has its own key, so two tabs do not write over each other. */
function store(key, value) {
  try {
    if (value === undefined) localStorage.removeItem(STORE + key);
    else localStorage.setItem(STORE + key, JSON.stringify(value));
  } catch {
    isKept = false;
  }
}

function stored(key) {
  try {
    return JSON.parse(localStorage.getItem(STORE + key));
  } catch {
    return null;
  }
}

function loadDraft() {
  const byName = new Map(students.map((student) => [student.id, student]));
  try {
    for (const key of Object.keys(localStorage).filter((each) => each.startsWith(`${STORE}[`))) {
      const mark = JSON.parse(localStorage.getItem(key));
      const student = byName.get(mark.student);
      if (student && !isOvertaken(mark, student)) draft.set(key.slice(STORE.length), mark);
    }
  } catch {
    isKept = false;
  }
}

/** Whether a saved mark was changed afterwards, in its file or from another browser. */
function isOvertaken(mark, student) {
  return mark.saved && student.entries.some((entry) =>
    entry.replaces.includes(referenceTo(mark)) ||
    (entry.reference.startsWith(`${mark.id}:`) &&
      (entry.reference !== referenceTo(mark) || entry.comment !== mark.comment.trim())));
}

/** The entries about an item that no other entry replaces. */
function entriesOf(student, item) {
  const entries = student.entries.filter((entry) => entry.item === item);
  const replaced = entries.flatMap((entry) => entry.replaces);
  return entries.filter((entry) => (entry.score !== null || entry.comment) && !replaced.includes(entry.reference));
}

/** What a form shows: the mark in the draft, or else what the staff CSVs say. */
function markOf(student, item) {
  const mark = draft.get(keyOf(student, item));
  if (mark) return mark;
  const entries = entriesOf(student, item).filter((entry) => ["", student.version].includes(entry.version));
  const scored = entries.filter((entry) => entry.score !== null);
  const agreed = scored.every((entry) => entry.score === scored[0].score) && scored[0];
  return {
    score: agreed ? exact(agreed.score) : "",
    rubric: agreed ? agreed.rubric.map(exact) : [],
    comment: [...new Set(entries.map((entry) => entry.comment))].filter(Boolean).join("\n"),
  };
}

/** `problem` says why the mark cannot be saved as it stands, if it cannot. */
function setMark(student, item, { score, rubric, comment, problem }) {
  const key = keyOf(student, item);
  const before = draft.get(key);
  const replaces = new Set(before?.replaces);
  if (before?.saved) replaces.add(referenceTo(before));
  for (const entry of student.entries) if (entry.item === item) replaces.add(entry.reference);
  const id = `m${crypto.getRandomValues(new Uint32Array(1))[0].toString(36)}`;
  const mark = { student: student.id, version: student.version, item, score, rubric, comment, problem, id, replaces: [...replaces] };
  const isEmpty = !(score + rubric.join("") + comment).trim() && !replaces.size;
  if (isEmpty) draft.delete(key);
  else draft.set(key, mark);
  store(key, draft.get(key));
  showDraft();
}

function csvCell(text) {
  const safe = printable(text).replace(/^(?=\s*[=+\-@]\s*\S)/, "'"); // A spreadsheet would run it.
  return /[",\n]/.test(safe) ? `"${safe.replaceAll('"', '""')}"` : safe;
}

/** Download every complete mark. Older files may stay, since each row names the rows it replaces. */
function saveDraft() {
  const marks = [...draft].filter(([, mark]) => !mark.problem);
  if (!marks.length) return;
  const rows = marks.map(([, mark]) => [
    mark.student, mark.item, scoreOf(mark), mark.comment.trim(), mark.version,
    mark.rubric.map((each) => exact(numberIn(each))).join(" "), mark.id, mark.replaces.join("|"),
  ]).sort((one, other) => alphabetical(one[0], other[0]));
  rows.unshift(["student", "item", "score", "comment", "submission", "rubric", "mark", "replaces"]);
  const text = rows.map((row) => `${row.map(csvCell).join(",")}\r\n`).join("");
  // The last part keeps two graders' files apart.
  const name = `${data.staff.assignment}-marks-${new Date().toISOString().slice(0, 10)}-${Date.now().toString(36).slice(-5)}.csv`;
  make("a", { href: URL.createObjectURL(new Blob([text], { type: "text/csv" })), download: name }).click();
  for (const [key, mark] of marks) store(key, Object.assign(mark, { saved: name }));
  showDraft();
}

/** Say what is left to do with the draft, on the page and in the dialog. */
function showDraft() {
  const known = new Set(students.flatMap((student) => student.entries.map((entry) => entry.reference)));
  const marks = [...draft.values()];
  const unfinished = marks.filter((mark) => mark.problem).length;
  const unsaved = marks.filter((mark) => !mark.problem && !mark.saved).length;
  const waiting = marks.find((mark) => mark.saved && !known.has(referenceTo(mark)));
  const folder = make("code", {}, data.staff.folder);
  for (const bar of document.querySelectorAll(".saving")) {
    bar.firstElementChild.replaceChildren(make("span", {},
      !isKept && make("b", {}, "This browser keeps no draft, so save before you leave. "),
      unsaved > 0 && make("b", {}, `${counted(unsaved, "mark")} not saved yet. `),
      unfinished > 0 && make("b", {}, `${counted(unfinished, "mark")} unfinished, and left out of the file. `),
      waiting && !unsaved ? ["Move ", make("code", {}, waiting.saved), " from your downloads to "] : "Put the saved file in ",
      folder.cloneNode(true), ". Then run ", make("code", {}, "rlgrade grade"), " again."));
    bar.lastElementChild.disabled = marks.length === unfinished;
  }
  byId("save-bar").hidden = !(unsaved || unfinished || waiting);
  onbeforeunload = !isKept && unsaved ? (event) => event.preventDefault() : null;
  showProgress();
}
