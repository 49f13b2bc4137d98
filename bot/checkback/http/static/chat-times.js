// Times in the reader's zone, and countdowns by the bot's clock.

const DAY = { weekday: "short", day: "numeric", month: "short" };
const TIME = { hour: "numeric", minute: "2-digit" };
const STYLES = {
  time: TIME,
  day: { ...DAY, ...TIME },
  far: { ...DAY, ...TIME, year: "numeric" },
  clock: { ...DAY, ...TIME, second: "2-digit" },
  date: { dateStyle: "short" },
  year: { year: "numeric" },
};
export const browserZone = Intl.DateTimeFormat().resolvedOptions().timeZone;
let zone = browserZone;
let formats = formatsIn(undefined);
let ahead = 0;
let today = "";

const botNow = () => new Date(Date.now() + ahead);

function formatsIn(timeZone) {
  const format = (style) => new Intl.DateTimeFormat(undefined, { ...style, timeZone }).format;
  return Object.fromEntries(Object.entries(STYLES).map(([name, style]) => [name, format(style)]));
}

// `chosen` is what they set with `timezone`, if anything.
export function setZone(chosen) {
  if ((chosen ?? browserZone) === zone) return;
  try {
    formats = formatsIn(chosen ?? undefined);
  } catch {
    return; // a zone that is newer than the browser
  }
  zone = chosen ?? browserZone;
  fillTimes(document);
}

export function setClock(now) {
  ahead = Date.parse(now) - Date.now();
  tick();
}

export function fillTimes(within) {
  for (const element of within.querySelectorAll("time[datetime]:not([data-countdown])")) {
    const time = new Date(element.dateTime);
    const same = (part) => formats[part](time) === formats[part](botNow());
    element.textContent = formats[same("date") ? "time" : same("year") ? "day" : "far"](time);
  }
  for (const element of within.querySelectorAll("[data-zone]")) element.textContent = zone;
}

function tick() {
  const now = botNow();
  if (formats.date(now) !== today) {
    today = formats.date(now);
    fillTimes(document);
  }
  for (const element of document.querySelectorAll("[data-countdown]")) {
    element.textContent = countdown(Math.ceil((Date.parse(element.dateTime) - now) / 1000));
  }
  const clock = document.getElementById("now");
  if (clock) clock.textContent = formats.clock(now);
}

function countdown(seconds) {
  const minutes = Math.floor(seconds / 60);
  const hours = Math.floor(minutes / 60);
  if (seconds <= 0) return "now";
  if (minutes < 1) return `in ${seconds} s`;
  if (hours < 1) return `in ${minutes} min ${seconds % 60} s`;
  if (hours < 24) return `in ${hours} h ${minutes % 60} min`;
  return `in ${Math.floor(hours / 24)} d ${hours % 24} h`;
}

tick();
setInterval(tick, 1000);
