// The chat page. The server renders and escapes all HTML; this puts it in place.

import { Live, request } from "./chat-server.js";
import { fillTimes, setClock, zone } from "./chat-times.js";

const $ = (id) => document.getElementById(id);
const text = $("text");
const scroller = $("scroller");
const parts = {};
let live;
let timezone = zone;
let unsent = {};
let atBottom = true;

const threadPath = (thread = live.thread) => `/threads/${encodeURIComponent(thread)}`;

// Showing

function openThread() {
  if (live && location.hash === "#content") return keepAddress(); // the skip link
  const thread = location.hash.slice(1).replace(/%3A/i, ":");
  if (live?.position) markRead(); // its last message may have come since the last state
  live?.close();
  live = new Live(thread, { message: showMessage, state: showState, offline, missing });
  $("messages").replaceChildren();
  showPart("follow-ups", "");
  $("welcome").hidden = Boolean(thread);
  $("working").hidden = true;
  text.value = sessionStorage.getItem(`draft ${thread}`) ?? "";
  scroller.scrollTop = 0;
  atBottom = true;
  fitComposer();
  showProblem("");
  showPanel(null);
  if (matchMedia("(pointer: fine)").matches) text.focus();
}

function keepAddress() {
  history.replaceState(null, "", `#${live.thread}`);
  text.focus();
}

function showMessage(html) {
  $("messages").insertAdjacentHTML("beforeend", html);
  fillTimes($("messages").lastElementChild);
}

function showState(state) {
  for (const [id, html] of Object.entries(state.parts)) showPart(id, html);
  setClock(state.now);
  $("offline").hidden = true;
  $("working").hidden = !state.working;
  $("pending").textContent = state.pending || "";
  $("title").textContent = state.title || (live.thread ? "Thread" : "New thread");
  if ($("jump")) $("jump").disabled = !state.can_jump;
  showUnread(state.unread);
}

function showPart(id, html) {
  if (parts[id] === html) return;
  const focused = $(id).contains(document.activeElement) && document.activeElement.id;
  $(id).innerHTML = parts[id] = html;
  fillTimes($(id));
  if (focused) $(focused)?.focus();
}

function showUnread(unread) {
  if (unread[live.thread] && !document.hidden) {
    delete unread[live.thread];
    markRead(); // if this fails, the next state asks again
  }
  const count = Object.values(unread).reduce((sum, each) => sum + each, 0);
  $("unread").textContent = count;
  $("unread").hidden = !count;
  document.title = `${count ? `(${count}) ` : ""}Chat · Checkback`;
}

function markRead() {
  request("POST", `/chat${threadPath()}/read?position=${live.position}`).catch(() => {});
}

function showProblem(message) {
  $("problem").textContent = message;
  $("problem").hidden = !message;
}

function showPanel(id) {
  for (const opener of document.querySelectorAll(".opener")) {
    const panel = $(opener.getAttribute("aria-controls"));
    if (panel.classList.contains("open")) opener.focus();
    opener.setAttribute("aria-expanded", panel.classList.toggle("open", panel.id === id));
  }
  if (id) $(id).querySelector(".closer").focus();
}

function offline() {
  $("offline").hidden = false;
  $("working").hidden = true;
}

function missing() {
  history.replaceState(null, "", "#");
  openThread();
  showProblem("That thread does not exist, or is not yours.");
}

function fitComposer() {
  text.style.height = "auto";
  text.style.height = `${text.scrollHeight}px`;
}

// Doing

async function send(message) {
  const from = live.thread;
  // Sending the same words again after a failure reuses the key, so they cannot arrive twice.
  if (unsent.message !== message || unsent.from !== from) {
    unsent = { message, from, thread: from, key: crypto.getRandomValues(new Uint32Array(4)).join() };
  }
  const thread = (unsent.thread ||= (await postWithZone("/api/threads", {})).id);
  const headers = { "Idempotency-Key": unsent.key };
  await postWithZone(`/api${threadPath(thread)}/messages`, { text: message }, headers);
  unsent = {};
  sessionStorage.removeItem(`draft ${from}`);
  if (live.thread !== from) return;
  // Keep whatever they have typed since.
  if (text.value.startsWith(message)) text.value = text.value.slice(message.length);
  sessionStorage.setItem(`draft ${thread}`, text.value);
  fitComposer();
  atBottom = true;
  if (!from) location.hash = thread;
}

// A zone that the server does not know must not keep anyone from writing.
async function postWithZone(path, body, headers) {
  try {
    return await request("POST", path, { ...body, timezone }, headers);
  } catch (error) {
    if (!timezone || error.status !== 400 || !error.message.includes("timezone")) throw error;
    timezone = undefined;
    return postWithZone(path, body, headers);
  }
}

// Ignores a second press until the first is answered.
async function attempt(control, work) {
  if (control.ariaBusy) return;
  control.ariaBusy = "true";
  showProblem("");
  try {
    await work();
  } catch (error) {
    showPanel(null);
    showProblem(error.message);
  } finally {
    control.ariaBusy = null;
  }
}

const buttons = {
  open: (button) => showPanel(button.getAttribute("aria-controls")),
  close: () => showPanel(null),
  jump: () => request("POST", "/chat/jump"),
  advance: ({ dataset }) => request("POST", "/api/clock", { advance_minutes: +dataset.minutes }),
  older() {
    live.threads += 50;
    live.connect();
  },
  change(button) {
    const id = button.closest("[data-follow-up]").dataset.followUp;
    return request("POST", `/chat${threadPath()}/follow-ups/${id}?action=${button.dataset.action}`);
  },
  async suggest({ dataset }) {
    if (dataset.restart) await request("POST", dataset.restart);
    await send(dataset.text);
  },
};

document.addEventListener("click", ({ target }) => {
  const button = target.closest("[data-do]");
  if (button) attempt(button, () => buttons[button.dataset.do](button));
  else if (target.closest("#threads-panel a")) showPanel(null);
});
document.addEventListener("keydown", ({ key }) => key === "Escape" && showPanel(null));
document.addEventListener("visibilitychange", () => live.connect());
window.addEventListener("hashchange", openThread);

$("composer").addEventListener("submit", (event) => {
  event.preventDefault();
  if (text.value.trim()) attempt($("send"), () => send(text.value));
});
text.addEventListener("keydown", (event) => {
  if (event.key !== "Enter" || event.shiftKey || event.isComposing) return;
  event.preventDefault();
  $("composer").requestSubmit();
});
text.addEventListener("input", () => {
  sessionStorage.setItem(`draft ${live.thread}`, text.value);
  fitComposer();
});

// Follow the end of the thread, unless the reader has scrolled up.
let lastTop = 0;
scroller.addEventListener("scroll", () => {
  const near = scroller.scrollHeight - scroller.scrollTop - scroller.clientHeight < 60;
  atBottom = near || (atBottom && scroller.scrollTop >= lastTop);
  lastTop = scroller.scrollTop;
});
const resized = new ResizeObserver(() => {
  if (atBottom && live.thread) scroller.scrollTop = scroller.scrollHeight;
});
for (const element of [scroller, $("messages"), $("working")]) resized.observe(element);

openThread();
