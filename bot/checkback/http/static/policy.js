// The policy form works without this. It keeps its switches consistent, and a save single.

const DOUBLE_CLICK_MS = 700;

const form = document.getElementById("policy");
const { enabled, new_agents: newAgents, seen } = form.elements;
const agents = [...form.querySelectorAll("[name=allowed_agent_ids]")];
const save = document.getElementById("save");
const noAgent = () => !agents.some((agent) => agent.checked);

// Whether follow-ups are off only because no agent is ticked, so that a tick brings them back.
let offForNoAgent = noAgent() && Boolean(JSON.parse(seen.value).enabled);

function followAgents(changed) {
  if (changed === enabled) offForNoAgent = false;
  if (changed === newAgents && changed.checked) {
    for (const agent of agents) agent.checked = true;
  } else if (agents.includes(changed) && !changed.checked) {
    newAgents.checked = false;
    if (noAgent() && enabled.checked) {
      enabled.checked = false;
      offForNoAgent = true;
    }
  }
  if (offForNoAgent && !noAgent()) {
    enabled.checked = true;
    offForNoAgent = false;
  }
}

function restSave() {
  save.disabled = true;
  setTimeout(() => (save.disabled = false), DOUBLE_CLICK_MS);
}

form.addEventListener("input", ({ target }) => {
  followAgents(target);
  const mine = document.getElementById(`mine-${target.name}`);
  if (mine) mine.textContent = target.value || "none";
  document.getElementById("unsaved").hidden = false;
  save.disabled = false;
});

document.getElementById("refusal")?.scrollIntoView();

// The second click of a double click can land on this page, or on the one that answers the first.
form.addEventListener("submit", restSave);
if (form.hasAttribute("data-answer")) restSave();
