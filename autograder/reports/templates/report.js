// Shows what the address names, and connects the page's controls and keys to the address.

function showRoute() {
  const route = readRoute();
  showTable(route);
  const question = data.questions.find((each) => each.name === route.question);
  const author = question && students.find((each) => String(each.number) === route.answer && question.name in each.written);
  const student = students.find((each) => each.anchor === route.student);
  if (author) showAnswer(question, author);
  else if (student) {
    const group = groups.get(route.among);
    const among = [group?.members ?? table.rows, students].find((some) => some.includes(student));
    showStudent(student, among, (group ?? groups.get(route.filter))?.label);
  } else if (viewer.open) viewer.close();
}

function goToTable(filter) {
  go({ filter, search: "", page: "" });
  byId("students").scrollIntoView();
  byId("search").focus({ preventScroll: true });
}

// The policy forbids style attributes, so the bars get their sizes here.
for (const bar of document.querySelectorAll("[data-size]")) bar.style.setProperty("--size", bar.dataset.size);

document.querySelector("main").onclick = (event) => {
  const button = event.target.closest("button");
  const { group, student, among, question } = button?.dataset ?? {};
  if (group) goToTable(button.ariaPressed === "true" ? "" : group);
  if (student) go({ student: students[student].anchor, among });
  if (question) startMarking(data.questions[question]);
};
for (const button of document.querySelectorAll(".saving button")) button.onclick = saveDraft;
byId("find").onclick = byId("filter").lastChild.onclick = () => goToTable("");
// A whole search is one step for Back.
byId("search").oninput = (event) => go({ search: event.target.value, page: "" }, { replace: "search" in readRoute() });
byId("search").onkeydown = (event) => {
  if (event.key !== "Enter" || event.isComposing || !table.rows.length) return;
  event.preventDefault();
  go({ student: table.rows[0].anchor });
};
addEventListener("keydown", (event) => {
  const isCommand = event.ctrlKey || event.metaKey;
  if (isCommand && event.key === "s") saveDraft();
  else if (event.key === "/" && !isCommand && !viewer.open && !event.target.matches("input")) goToTable("");
  else return;
  event.preventDefault();
});
viewer.onclose = () => viewer.open || go({ student: "", among: "", question: "", answer: "" });
addEventListener("popstate", showRoute);
// A save in another tab sends an event for every mark, so the draft is read once they have all come.
let draftTimer;
addEventListener("storage", () => {
  clearTimeout(draftTimer);
  draftTimer = setTimeout(() => {
    draft.clear();
    loadDraft();
    showDraft();
  }, 50);
});

loadDraft();
showSettings();
showDraft();
showRoute();
