// Every page works without this. It keeps the first page fresh.

const REFRESH_MS = 15_000;

async function refresh() {
  const live = document.getElementById("live");
  // Swapping the page would take the keyboard's place, a selection or an open table away.
  const inUse = () =>
    live.contains(document.activeElement) ||
    live.querySelector("details[open]") ||
    !getSelection().isCollapsed;
  if (document.hidden || inUse()) return;
  let fresh = null;
  try {
    const response = await fetch(location.href, { signal: AbortSignal.timeout(REFRESH_MS) });
    const page = new DOMParser().parseFromString(await response.text(), "text/html");
    fresh = page.getElementById("live");
    if (fresh && !inUse()) {
      live.replaceWith(fresh);
      document.getElementById("now").replaceWith(page.getElementById("now"));
    }
  } catch {
    // The notice below says so.
  }
  document.getElementById("stale").hidden = Boolean(fresh);
}

if (document.getElementById("live")) {
  setInterval(refresh, REFRESH_MS);
  document.addEventListener("visibilitychange", refresh);
}

// A reload should not announce the last change again.
const here = new URL(location.href);
if (here.searchParams.has("done")) {
  here.searchParams.delete("done");
  history.replaceState(null, "", here);
}
