"use strict";
// Shows the data of page.go. Whatever comes from a program enters the page only as textContent.

const byId = (id) => document.getElementById(id);
const data = JSON.parse(byId("data").textContent);
const labels = [""].concat(data.files.flatMap((file) => file.lines.map((_, index) => index + 1)));
const view = { stages: [], stage: Infinity, line: 0 };

function add(parent, tag, text, className = "") {
  return parent.appendChild(Object.assign(document.createElement(tag), { textContent: text, className }));
}

function addLine(parent, text, line) {
  const row = add(parent, "div", text);
  if (line) Object.assign(row.dataset, { line, label: labels[line] });
}

function fill(id, build) {
  const content = document.createDocumentFragment();
  build(content);
  byId(id).replaceChildren(content);
}

function showFacts(kernel) {
  fill("facts", (facts) => {
    add(facts, "h2", kernel.heading);
    for (const fact of kernel.facts) {
      add(facts, "div", fact.text);
      fact.details?.forEach((detail, i) => {
        const row = add(facts, "div", detail, "detail");
        if (fact.lines?.[i]) row.dataset.line = fact.lines[i];
      });
    }
    for (const note of kernel.notes.filter((note) => !note.line)) add(facts, "div", `at no one line: ${note.text}`, note.class);
  });
}

// pointer keeps the line's tabs, so that it ends under the column, which counts bytes.
function pointer(text, column) {
  const before = new TextDecoder().decode(new TextEncoder().encode(text).slice(0, Math.max(column - 1, 0)));
  return before.replace(/[^\t]/gu, " ") + "^ ";
}

function showSource(kernel) {
  const notes = Map.groupBy(kernel.notes.toSorted((a, b) => a.column - b.column), (note) => note.line);
  fill("source", (source) => {
    let line = 0;
    for (const file of data.files) {
      if (data.files.length > 1) add(source, "h2", file.name);
      for (const text of file.lines) {
        addLine(source, text, ++line);
        for (const note of notes.get(line) ?? []) add(source, "div", pointer(text, note.column) + note.text, note.class);
      }
    }
  });
}

function reveal(row) {
  const pane = row?.parentElement;
  if (pane) pane.scrollTop += row.getBoundingClientRect().top - pane.getBoundingClientRect().top - pane.clientHeight / 4;
}

function showStage(index) {
  view.stage = Math.min(index, view.stages.length - 1);
  byId("passes").querySelectorAll("button").forEach((button, i) => button.setAttribute("aria-pressed", i === view.stage));
  const stage = view.stages.findLast((stage, i) => i <= view.stage && stage.code);
  fill("code", (code) => stage.code.trimEnd().split("\n").forEach((text, i) => addLine(code, text, stage.from[i])));
  byId("code").scrollTop = 0;
  chooseLine(view.line, "code");
}

function chooseLine(line, ...otherPanes) {
  view.line = line;
  for (const row of document.querySelectorAll(".chosen")) row.classList.remove("chosen");
  for (const row of document.querySelectorAll(`[data-line="${line}"]`)) row.classList.add("chosen");
  for (const pane of otherPanes) reveal(byId(pane).querySelector(".chosen"));
  const { pass, code } = view.stages[view.stage];
  const what = { input: "Clang's IR.", assembly: "The final code." }[pass] ?? `The IR after ${pass}${code ? "" : ", which changed nothing"}.`;
  const found = byId("code").querySelectorAll(".chosen").length;
  byId("status").textContent = line ? `${what} Line ${labels[line]} of the source has ${found} here.` : what;
}

function showKernel(kernel) {
  showFacts(kernel);
  showSource(kernel);
  view.stages = data.stages.concat(kernel.stages);
  fill("passes", (passes) =>
    view.stages.forEach((stage, i) => {
      if (stage.part !== view.stages[i - 1]?.part) add(passes, "h2", stage.part ?? "the module");
      add(passes, "button", stage.pass, stage.code ? "" : "unchanged").addEventListener("click", () => showStage(i));
    }));
  const placed = kernel.notes.filter((note) => note.line).toSorted((a, b) => a.line - b.line);
  view.line = kernel.facts[0]?.lines?.find(Boolean) ?? (placed.find((note) => note.class === "costly") ?? placed[0])?.line ?? 0;
  showStage(view.stage);
  reveal(byId("source").querySelector(".chosen"));
}

for (const [pane, ...otherPanes] of [["source", "code"], ["code", "source"], ["facts", "source", "code"]]) {
  byId(pane).addEventListener("click", (event) => {
    if (event.target.dataset.line) chooseLine(Number(event.target.dataset.line), ...otherPanes);
  });
}
for (const kernel of data.kernels) add(byId("kernel"), "option", kernel.name);
byId("kernel").addEventListener("change", (event) => showKernel(data.kernels[event.target.selectedIndex]));
showKernel(data.kernels[0]);
