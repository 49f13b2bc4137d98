// The keyboard: drawers that hold focus, and a list of threads that is one stop.

const list = document.getElementById("threads");
const openers = [...document.querySelectorAll(".opener")];
const panelOf = (opener) => document.getElementById(opener.getAttribute("aria-controls"));
const openDrawer = () => document.querySelector(".panel.open");
const isShown = (element) => element.getClientRects().length > 0;

export function showDrawer(id) {
  const closing = openers.find((opener) => panelOf(opener) === openDrawer());
  for (const part of document.querySelectorAll(".skip-link, .topbar, .conversation, .panel")) {
    part.inert = Boolean(id) && part.id !== id;
  }
  for (const opener of openers) {
    const panel = panelOf(opener);
    const open = panel.classList.toggle("open", panel.id === id);
    opener.setAttribute("aria-expanded", open);
    panel.role = open ? "dialog" : null;
    panel.ariaModal = open ? "true" : null;
  }
  (id ? openDrawer().querySelector(".closer") : closing)?.focus();
}

// Redraws a part of the page. If the focused control is gone, focus stays as near as it can.
export function keepingFocus(part, redraw) {
  const focused = part.contains(document.activeElement) && document.activeElement;
  const card = focused && focused.closest("[data-follow-up]")?.dataset.followUp;
  const threadsBefore = list.querySelectorAll("a").length;
  redraw();
  if (focused) {
    const near = [
      document.getElementById(focused.id),
      part.querySelector(`[data-follow-up="${card}"] button`),
      part === list && list.querySelectorAll("a")[threadsBefore],
      openDrawer()?.querySelector(".closer"),
      document.getElementById("text"),
    ];
    near.find(Boolean).focus();
  }
  if (part === list) leaveOneStop();
}

function leaveOneStop() {
  const links = [...list.querySelectorAll("a")];
  const stop = list.querySelector("a:focus") ?? list.querySelector("[aria-current]") ?? links[0];
  for (const link of links) link.tabIndex = link === stop ? 0 : -1;
}

list.addEventListener("focusin", leaveOneStop);
list.addEventListener("keydown", (event) => {
  const links = [...list.querySelectorAll("a")];
  const at = links.indexOf(event.target);
  const to = { ArrowUp: at - 1, ArrowDown: at + 1, Home: 0, End: links.length - 1 }[event.key];
  if (at < 0 || to === undefined) return;
  event.preventDefault();
  links[to]?.focus();
});

document.addEventListener("keydown", (event) => {
  const drawer = openDrawer();
  if (!drawer || document.querySelector("dialog[open]")) return;
  if (event.key === "Escape") showDrawer(null);
  if (event.key !== "Tab") return;
  const controls = [...drawer.querySelectorAll("a, button")];
  const stops = controls.filter((each) => each.tabIndex >= 0 && isShown(each));
  const at = stops.indexOf(document.activeElement);
  event.preventDefault();
  stops.at((event.shiftKey ? Math.max(at, 0) - 1 : at + 1) % stops.length).focus();
});

// On a wider screen it is a panel again, and the rest must not stay out of reach.
window.addEventListener("resize", () => {
  const closer = openDrawer()?.querySelector(".closer");
  if (closer && !isShown(closer)) showDrawer(null);
});
