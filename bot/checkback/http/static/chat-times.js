// Times in the browser's zone, and countdowns by the bot's clock.

const DAY = { weekday: "short", day: "numeric", month: "short" };
const TIME = { hour: "numeric", minute: "2-digit" };
const formats = {
  time: new Intl.DateTimeFormat(undefined, TIME),
  day: new Intl.DateTimeFormat(undefined, { ...DAY, ...TIME }),
  clock: new Intl.DateTimeFormat(undefined, { ...DAY, ...TIME, second: "2-digit" }),
};
let ahead = 0;
let today = "";

export const zone = Intl.DateTimeFormat().resolvedOptions().timeZone;

export function setClock(now) {
  ahead = Date.parse(now) - Date.now();
  tick();
}

export function fillTimes(within) {
  for (const element of within.querySelectorAll("time[datetime]:not([data-countdown])")) {
    const time = new Date(element.dateTime);
    element.textContent = formats[time.toDateString() === today ? "time" : "day"].format(time);
  }
}

function tick() {
  const now = new Date(Date.now() + ahead);
  if (now.toDateString() !== today) {
    today = now.toDateString();
    fillTimes(document);
  }
  for (const element of document.querySelectorAll("[data-countdown]")) {
    element.textContent = countdown(Math.ceil((Date.parse(element.dateTime) - now) / 1000));
  }
  const clock = document.getElementById("now");
  if (clock) clock.textContent = formats.clock.format(now);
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
