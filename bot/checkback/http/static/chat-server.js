// Talking to the server: requests, and the page's one stream.

const prefix = document.body.dataset.prefix;
const csrfToken = document.querySelector("meta[name=csrf-token]").content;
const HIDDEN_POLL_MS = 30_000;
const LONGEST_RETRY_MS = 5_000;
const SILENCE_MS = 45_000;
const HIDDEN_TABS = `checkback hidden tabs ${prefix}`;

export const threadPath = (thread) => `/threads/${encodeURIComponent(thread)}`;

export async function request(method, path, body, headers = {}) {
  const isFile = body instanceof Blob;
  const response = await fetch(prefix + path, {
    method,
    body: isFile ? body : body && JSON.stringify(body),
    headers: { Accept: "application/json", "X-CSRF-Token": csrfToken, ...headers },
    signal: AbortSignal.timeout(isFile ? 300_000 : 30_000),
  }).catch(() => {
    throw new Error("The server cannot be reached. Try again in a moment.");
  });
  if (response.status === 401) location.reload(); // which leads to the sign-in page
  const answer = await response.json().catch(() => ({}));
  if (response.ok) return answer;
  const message = answer.error?.message ?? `The server answered ${response.status}.`;
  throw Object.assign(new Error(message), { status: response.status });
}

// Follows one thread (or none) until `close`, and resumes after the last message that it saw.
// Six hidden tabs would use up the browser's connections, and all they show is a count in their
// title. So only the one that holds a lock keeps its stream, and it tells the others.
export class Live {
  position = 0;
  #source;
  #timer;
  #failures = 0;
  #closed = false;
  #tabs = new BroadcastChannel(HIDDEN_TABS);
  #queued;
  #unlock;

  constructor(thread, threads, listener) {
    this.thread = thread;
    this.threads = threads; // how many to list
    this.listener = listener;
    this.#tabs.onmessage = ({ data }) => document.hidden && listener.unread(data);
    this.connect();
  }

  connect() {
    const { thread, threads, position: cursor } = this;
    if (!document.hidden) this.#leaveQueue();
    this.#connectAgainIn(SILENCE_MS);
    this.#source?.close();
    this.#source = new EventSource(
      `${prefix}/chat/live?${new URLSearchParams({ thread, threads, cursor })}`,
    );
    this.#source.onmessage = (event) => {
      this.position = Number(event.lastEventId);
      this.listener.message(JSON.parse(event.data));
    };
    this.#source.addEventListener("state", (event) => {
      this.#failures = 0;
      const state = JSON.parse(event.data);
      this.listener.state(state);
      this.#connectAgainIn(SILENCE_MS);
      if (this.#unlock) this.#tabs.postMessage(state);
      else if (document.hidden) this.#rest();
    });
    // A connection can die without a sign, as when a laptop sleeps.
    this.#source.addEventListener("alive", () => this.#connectAgainIn(SILENCE_MS));
    this.#source.onerror = () => this.#recover();
  }

  close() {
    this.#closed = true;
    this.#source.close();
    this.#tabs.close();
    this.#leaveQueue();
    clearTimeout(this.#timer);
  }

  #rest() {
    this.#source.close();
    // Over plain HTTP only localhost has locks.
    if (!navigator.locks) return this.#connectAgainIn(HIDDEN_POLL_MS);
    clearTimeout(this.#timer);
    this.#leaveQueue();
    const { signal } = (this.#queued = new AbortController());
    const follow = (unlock) => {
      if (signal.aborted) return unlock();
      this.#unlock = unlock;
      this.connect();
    };
    navigator.locks
      .request(HIDDEN_TABS, { signal }, () => new Promise(follow))
      .catch(() => signal.aborted || this.#connectAgainIn(HIDDEN_POLL_MS));
  }

  #leaveQueue() {
    this.#queued?.abort();
    this.#unlock?.();
    this.#queued = this.#unlock = undefined;
  }

  #connectAgainIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => this.connect(), milliseconds);
  }

  // An EventSource does not tell why it failed, so ask with a plain request.
  async #recover() {
    this.#source.close();
    this.#connectAgainIn(Math.min(500 * 2 ** this.#failures++, LONGEST_RETRY_MS));
    const path = this.thread ? `/${encodeURIComponent(this.thread)}/messages` : "";
    const error = await request("GET", `/api/threads${path}?limit=1`).then(() => null, (e) => e);
    if (this.#closed || !this.#failures) return;
    if (error?.status === 404) this.listener.missing();
    else if (error || this.#failures > 1) this.listener.offline();
  }
}
