// Keeps what is typed, and shows what the server says. Nothing is marked here.
const paper = document.querySelector("main");
const key = (field) => `${paper.dataset.code} ${field.name}`;
const VERDICTS = {
  correct: "✓ Correct",
  "follow-through": "→ Follows through",
  slip: "✗ A known slip",
  wrong: "✗ Not right",
  unreadable: "? Unreadable",
};

function restore(within) {
  for (const field of within.querySelectorAll("[name]")) {
    const kept = localStorage.getItem(key(field)) ?? "";
    if (field.type === "checkbox") field.checked = kept !== "";
    else field.value = kept;
  }
  within.querySelectorAll(".points").forEach(addTicks);
}

function addTicks(points) {
  const ticked = [...points.querySelectorAll(":checked")].reduce((sum, box) => sum + Number(box.value), 0);
  points.querySelector("legend span").textContent = Math.min(ticked, Number(points.dataset.cap));
}

async function ask(form, path, options) {
  const response = await fetch(`${form.getAttribute("action")}/${path}`, options).catch(() => null);
  if (response?.ok) return response;
  form.querySelector("output").textContent = "No reply. Is mlrd-author serve still running?";
  return null;
}

function note(answer, field) {
  const item = document.createElement("li");
  item.dataset.verdict = answer.verdict;
  item.append(Object.assign(document.createElement("b"), { textContent: VERDICTS[answer.verdict] }));
  item.append(` ${answer.label}, ${field.getAttribute("aria-label")}. ${answer.note}`);
  return item;
}

paper.addEventListener("input", ({ target }) => {
  localStorage.setItem(key(target), target.type === "checkbox" && !target.checked ? "" : target.value);
  delete target.dataset.verdict;
  if (target.type === "checkbox") addTicks(target.closest(".points"));
});

paper.addEventListener("submit", async (event) => {
  event.preventDefault();
  const form = event.target;
  const fields = form.closest(".question").querySelectorAll("[id][name]");
  const body = JSON.stringify(Object.fromEntries([...fields].map((field) => [field.name, field.value])));
  const marked = await (await ask(form, "check", { method: "POST", body }))?.json();
  if (!marked) return;
  const notes = [];
  for (const answer of marked.answers) {
    const field = document.getElementById(answer.label);
    field.dataset.verdict = answer.verdict;
    if (!["correct", "blank"].includes(answer.verdict)) notes.push(note(answer, field));
  }
  form.querySelector(".notes").replaceChildren(...notes);
  form.querySelector("output").textContent = `${marked.score} of ${marked.out_of}`;
});

paper.addEventListener("click", async ({ target }) => {
  const [next, ...rest] = target.dataset.reveals?.split(" ") ?? [];
  if (!next) return;
  target.dataset.reveals = rest.join(" ");
  const html = await (await ask(target.form, next))?.text();
  if (html === undefined) {
    target.dataset.reveals = [next, ...rest].join(" ");
    return;
  }
  const shown = Object.assign(document.createElement("div"), { className: `shown-${next}`, innerHTML: html });
  target.form.querySelector(".revealed").append(shown);
  restore(shown);
  if (rest.length) target.textContent = "Another hint";
  else target.setAttribute("aria-disabled", "true");
});

restore(paper);
