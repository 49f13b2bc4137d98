// What must end with a session, and what must survive signing in.

const WANTED = "checkback wanted";
const WANTED_FOR_MS = 3_600_000; // as long as an invite works by default

document.getElementById("sign-out")?.addEventListener("submit", () => {
  for (const key of Object.keys(sessionStorage)) {
    if (key.startsWith("draft ")) sessionStorage.removeItem(key);
  }
});

// The server never sees the # of a link to a thread, so it is added to `next` here.
// An invite is another link, often in another tab, so the page that was wanted is kept for it.
const form = document.getElementById("sign-in");
if (form) {
  const { next, token } = form.elements;
  if (!next.value.includes("#") && location.hash !== "#content") next.value += location.hash;
  const kept = JSON.parse(localStorage.getItem(WANTED));
  if (next.value !== "/") {
    localStorage.setItem(WANTED, JSON.stringify({ path: next.value, at: Date.now() }));
  } else if (!token && Date.now() - kept?.at < WANTED_FOR_MS) {
    next.value = kept.path;
  }
} else if (document.getElementById("sign-out")) {
  localStorage.removeItem(WANTED);
}
