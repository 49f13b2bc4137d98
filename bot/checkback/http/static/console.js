// Every page works without this. It keeps the first page fresh, and helps with the policy form.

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

function followAgents(form, changed) {
  const agents = [...form.querySelectorAll("[name=allowed_agent_ids]")];
  if (changed === form.elements.new_agents && changed.checked) {
    for (const agent of agents) agent.checked = true;
  } else if (agents.includes(changed) && !changed.checked) {
    form.elements.new_agents.checked = false;
    if (!agents.some((agent) => agent.checked)) form.elements.enabled.checked = false;
  }
}

if (document.getElementById("live")) {
  setInterval(refresh, REFRESH_MS);
  document.addEventListener("visibilitychange", refresh);
}

document.getElementById("policy")?.addEventListener("input", (event) => {
  followAgents(event.currentTarget, event.target);
  document.getElementById("unsaved").hidden = false;
});

// A reload should not announce the last change again.
const here = new URL(location.href);
if (here.searchParams.has("done")) {
  here.searchParams.delete("done");
  history.replaceState(null, "", here);
}
