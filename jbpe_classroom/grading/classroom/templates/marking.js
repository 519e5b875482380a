"use strict";
const byId = (id) => document.getElementById(id);
const { lesson, exercise } = byId("bar").dataset;
const most = Number(byId("bar").dataset.most);
const [share, shares, hide] = ["share", "shares", "hide"].map(byId);

// Each answer has an entry of its own, so that two tabs do not overwrite each other's marks.
function stored(key, value) {
  const name = `jbpe ${lesson} ${exercise} ${key}`;
  try {
    if (value === undefined) return JSON.parse(localStorage.getItem(name));
    localStorage.setItem(name, JSON.stringify(value));
  } catch {
    byId("no-storage").hidden = false;
  }
}

class Answer {
  constructor(element) {
    this.element = element;
    this.points = element.querySelector("input");
    this.comment = element.querySelector("textarea");
    this.inFolder = this.typed;
  }
  restore() {
    const mine = stored(this.element.dataset.key);
    // Once a saved mark has reached the folder, the folder's counts: it may have been corrected.
    if (mine && !(mine.saved && mine.inFolder !== this.inFolder)) {
      [this.points.value, this.comment.value] = JSON.parse(mine.typed);
      this.saved = mine.saved;
    }
  }
  get typed() {
    return JSON.stringify([this.points.value.trim().replace(",", "."), this.comment.value.trim()]);
  }
  get isNew() {
    return this.typed !== this.inFolder;
  }
  get isMarked() {
    const [points] = JSON.parse(this.typed);
    return /^(\d+\.?\d*|\.\d+)$/.test(points) && Number(points) <= most;
  }
  get isFaulty() {
    return this.isNew && !this.isMarked;
  }
  keep(saved) {
    this.saved = saved;
    stored(this.element.dataset.key, { typed: this.typed, inFolder: this.inFolder, saved });
  }
  show() {
    let state = this.isMarked ? "✓ In the grades" : "Not marked";
    if (this.isNew) state = this.saved ? "✓ Saved in a CSV" : "✓ Marked, and not yet in a CSV";
    if (this.isFaulty) state = `✗ Give from 0 to ${most} points`;
    this.element.querySelector(".state").textContent = state;
    this.element.classList.toggle("faulty", this.isFaulty);
    this.element.classList.toggle("done", this.isMarked);
  }
}

const answers = [...document.querySelectorAll(".answer")].map((element) => new Answer(element));
const shown = () => answers.filter((answer) => !answer.element.hidden);

function show() {
  const count = Math.max(1, parseInt(shares.value) || 1);
  const mine = Math.max(1, parseInt(share.value) || 1);
  answers.forEach((answer) => {
    answer.element.hidden = (answer.element.dataset.turn % count) + 1 !== mine;
    answer.show();
  });
  document.body.classList.toggle("blind", Boolean(hide?.checked));
  const marked = shown().filter((answer) => answer.isMarked).length;
  const unsaved = answers.filter((answer) => answer.isNew && !answer.saved).length;
  byId("progress").textContent =
    mine > count
      ? `There is no share ${mine} of ${count}`
      : `${marked} of ${shown().length} marked` + (unsaved ? `, ${unsaved} to save` : "");
}

function save() {
  const faulty = answers.find((answer) => answer.isFaulty);
  const marked = answers.filter((answer) => answer.isNew);
  if (faulty) {
    faulty.element.hidden = false;
    faulty.points.focus();
    byId("progress").textContent = `Not saved: answer ${answers.indexOf(faulty) + 1} needs its points`;
  } else if (!marked.length) {
    byId("progress").textContent = "There are no new marks to save";
  } else {
    const rows = marked.map(({ element: { dataset }, typed }) => {
      const student = hide?.checked ? dataset.alias : dataset.student;
      return [student, lesson, exercise, ...JSON.parse(typed), dataset.digest];
    });
    // A spreadsheet must not take a cell for a formula, and Excel needs the byte-order mark.
    const cell = (text) => `"${text.replace(/^(?=[=+@-])/, "'").replaceAll('"', '""')}"`;
    const lines = ["student,lesson,exercise,points,comment,digest", ...rows.map((row) => row.map(cell))];
    const link = document.createElement("a");
    link.href = URL.createObjectURL(new Blob([`\ufeff${lines.join("\r\n")}\r\n`], { type: "text/csv" }));
    link.download = `${exercise}${shares.value > 1 ? `-${share.value}-of-${shares.value}` : ""}.csv`;
    link.click();
    marked.forEach((answer) => answer.keep(true));
    show();
  }
}

function restore() {
  answers.forEach((answer) => answer.restore());
  const view = stored("view");
  if (view) [share.value, shares.value] = [view.share, view.shares];
  if (view && hide) hide.checked = view.hide;
  show();
}

for (const answer of answers) {
  answer.element.addEventListener("input", () => {
    answer.keep(false);
    show();
  });
  answer.element.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
    event.preventDefault();
    const next = shown()[shown().indexOf(answer) + 1];
    (next?.points ?? byId("save")).focus({ preventScroll: true });
    next?.element.scrollIntoView();
  });
}
byId("bar").addEventListener("input", () => {
  stored("view", { share: share.value, shares: shares.value, hide: Boolean(hide?.checked) });
  show();
});
byId("save").addEventListener("click", save);

// A local file that opens its storage while it loads sometimes gets an empty one from Chromium,
// which keeps nothing. Any reply from the browser shows that it knows the page, so wait for one.
Promise.resolve(navigator.locks?.query()).then(restore, restore);
