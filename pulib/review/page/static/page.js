// The server draws every part. This sends keys and clicks, and swaps the parts in.
const [main, side, trouble, spoken] = ["main", "aside", "#trouble", "#spoken"].map(
  (query) => document.querySelector(query),
);
const STOPPED =
  "The page's server has stopped. The answers before this are saved. " +
  "To go on, run the same pulib review again, and open the address that it prints.";

let address = document.body.dataset.address;
let saving = false;
let turn = 0; // Tells a reply that a later request has overtaken.
let drawn = "";
let timer;

async function ask(path, body) {
  const options = body && { method: "POST", body: new URLSearchParams(body) };
  const response = await fetch(path + address, options).catch(() => null);
  if (!response || response.status === 403) throw new Error(STOPPED);
  if (!response.ok) throw new Error(`That was not saved. ${await response.text()}`);
  return response.json();
}

function complain(message) {
  trouble.hidden = !message;
  trouble.textContent = message;
}

const shownIn = (root) => root.querySelector("[data-shown]")?.dataset.shown;

// A look for news leaves alone what is being read, unless another tab has answered it.
function draw(parts, answered) {
  const next = document.createElement("template");
  next.innerHTML = parts.main;
  const moved = shownIn(next.content) !== shownIn(main);
  if (answered || moved) main.replaceChildren(next.content);
  if (moved) scrollTo(0, 0);
  if (parts.side !== drawn) side.innerHTML = drawn = parts.side;
  if (parts.address !== address) history.replaceState(null, "", (address = parts.address));
  lookLater(parts.learning);
}

function lookLater(soon) {
  clearTimeout(timer);
  timer = setTimeout(look, soon ? 300 : 3000);
}

async function look() {
  if (saving || document.hidden) return lookLater(saving);
  const mine = ++turn;
  try {
    const parts = await ask("parts");
    if (trouble.textContent === STOPPED) complain("");
    if (mine === turn) draw(parts, false);
  } catch (error) {
    if (error.message === STOPPED) complain(STOPPED);
    lookLater(false);
  }
}

// While one answer is being saved, another would be about a document that nobody has seen.
async function send(path, body, said) {
  if (saving) return;
  saving = true;
  turn++;
  try {
    draw(await ask(path, body), true);
    complain("");
    spoken.textContent = said;
    main.querySelector(`footer .${body.reply ?? "undo"}`)?.classList.add("last");
  } catch (error) {
    complain(error.message);
    lookLater(false);
  } finally {
    saving = false;
  }
}

document.addEventListener("click", async ({ target, detail }) => {
  const button = target.closest("button");
  if (!button) return;
  const { reply, document: digest } = button.dataset;
  const isSecond = detail > 1; // A double click answers once.
  if (reply && !isSecond) send("answer", { reply, document: digest }, `Saved: ${reply}`);
  else if (button.matches(".undo")) send("undo", {}, "Undone");
  else if ("copy" in button.dataset) {
    const lines = [...main.querySelectorAll("pre")].map((each) => each.textContent + "\n");
    await navigator.clipboard.writeText(lines.join(""));
    button.textContent = "Copied";
  }
});

document.addEventListener("change", ({ target }) => {
  if (target.matches("select")) target.form.submit();
});

// With an input method on, `key` is "Process", a kana or a full-width letter. `code` is the place.
function keyOf({ key = "", code = "" }) {
  const typed = key.normalize("NFKC");
  if (typed === "Escape") return typed;
  if (/^[!-~]$/.test(typed)) return typed.toLowerCase();
  return code === "Slash" ? "/" : code.match(/^Key([A-Z])$/)?.[1].toLowerCase();
}

function showNextMark() {
  const below = (mark) => mark.getBoundingClientRect().bottom > innerHeight - 100;
  const mark = [...main.querySelectorAll("mark")].find(below);
  if (mark) mark.scrollIntoView({ block: "center" });
}

document.addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  if (event.target.matches?.("input")) {
    if (event.key === "Escape" && !event.isComposing) event.target.blur();
    return;
  }
  const key = keyOf(event);
  if (key === "m") return showNextMark();
  const target = [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
  if (target || (event.repeat && event.key === "Enter")) event.preventDefault();
  if (!target || event.repeat) return;
  if (target.matches("input")) target.select();
  else target.click();
});

document.addEventListener("visibilitychange", look);
addEventListener("focus", look);
lookLater(document.body.dataset.learning === "1");
