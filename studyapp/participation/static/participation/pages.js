// The pages work without this. It adds number keys, and keeps the answers if a connection drops.
const PATIENCE_MS = 30000;
let sending = false;

function focusPage() {
  document.querySelector("main").focus({ preventScroll: true });
}

function showPage(page) {
  document.title = page.title;
  document.body.replaceWith(page.body);
  scrollTo(0, 0);
  // A screen reader starts again from the heading, as it would on a new page.
  const heading = document.querySelector("h1");
  heading.tabIndex = -1;
  heading.focus({ preventScroll: true });
  document.querySelector("form > .fault:not([hidden])")?.scrollIntoView();
}

async function send(form) {
  const button = form.querySelector("button");
  const failure = form.querySelector("[data-again]");
  const request = new AbortController();
  const timer = setTimeout(() => request.abort(), PATIENCE_MS);
  sending = failure.hidden = true;
  button.setAttribute("aria-disabled", "true");
  try {
    const body = new URLSearchParams(new FormData(form));
    const reply = await fetch(form.action, { method: "POST", body, signal: request.signal });
    const page = new DOMParser().parseFromString(await reply.text(), "text/html");
    if (!reply.ok || !page.querySelector("main h1")) throw new Error(reply.statusText);
    showPage(page);
  } catch {
    failure.hidden = false;
    button.textContent = failure.dataset.again;
    button.removeAttribute("aria-disabled");
    button.scrollIntoView({ block: "nearest" });
  } finally {
    clearTimeout(timer);
    sending = false;
  }
}

addEventListener("submit", (event) => {
  if (!event.target.matches("[data-step]")) return;
  event.preventDefault();
  if (!sending) send(event.target);
});

// The second half of a double click can land on the next page's button.
addEventListener("click", (event) => {
  if (event.detail > 1 && event.target.matches("button")) event.preventDefault();
});

addEventListener("keydown", (event) => {
  const { target } = event;
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (!target.closest("main") || target.matches("textarea")) return;
  const digit = /^(?:Digit|Numpad)(\d)$/.exec(event.code)?.[1] ?? event.key;
  if (!/^\d$/.test(digit)) return;
  const scales = [...document.querySelectorAll(".scale")];
  const unanswered = () => scales.find((scale) => !scale.querySelector(":checked"));
  const scale = target.closest(".scale") ?? unanswered();
  const option = scale?.querySelector(`[value="${Number(digit) || 10}"]`);
  if (!option) return;
  event.preventDefault();
  option.checked = true;
  (unanswered()?.querySelector("input") ?? option).focus();
});

focusPage();
