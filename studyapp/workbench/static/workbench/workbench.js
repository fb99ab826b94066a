// Conveniences only: every page works without this.

const WAIT = 700;
const SLOW_WAIT = 5000;

// A region marked data-live is replaced by the same region of the page as it now stands.
async function refresh(id) {
  const region = document.getElementById(id);
  if (!region?.hasAttribute("data-live")) return;
  const slowly = region.dataset.live === "slowly";
  await new Promise((resume) => setTimeout(resume, slowly ? SLOW_WAIT : WAIT));
  if (!(slowly && document.hidden)) {
    const source = (!slowly && region.dataset.live) || location.href;
    try {
      const response = await fetch(source);
      if (response.status < 500) {
        const page = new DOMParser().parseFromString(await response.text(), "text/html");
        const fresh = page.getElementById(id);
        if (!fresh) return location.assign(location.pathname); // signed out, or the study moved on
        swap(region, fresh);
      }
    } catch {
      // The server is restarting, and the work will go on when it is back.
    }
  }
  refresh(id);
}

function swap(region, fresh) {
  for (const fallback of fresh.querySelectorAll("noscript")) fallback.remove();
  for (const fallback of region.querySelectorAll("noscript")) fallback.remove();
  const same = fresh.textContent === region.textContent;
  if (same && fresh.dataset.live === region.dataset.live) return;
  const focused = region.contains(document.activeElement) && document.activeElement;
  region.replaceWith(fresh);
  if (focused) {
    const twins = [...fresh.querySelectorAll(focused.tagName)];
    twins.find((twin) => twin.textContent === focused.textContent)?.focus({ preventScroll: true });
  }
  if (!fresh.hasAttribute("data-live")) announce("The work has ended, and the page is up to date.");
}

function announce(text) {
  document.getElementById("announcer").textContent = text;
}

function showSettingsOf(select) {
  for (const field of select.form.querySelectorAll("[data-methods]")) {
    field.hidden = !field.dataset.methods.split(" ").includes(select.value || "file");
  }
  for (const group of select.form.querySelectorAll("details")) {
    group.hidden = !group.querySelector(".field:not([hidden])");
  }
}

for (const region of document.querySelectorAll("[data-live]")) refresh(region.id);

for (const select of document.querySelectorAll("select[name$='-method']")) {
  showSettingsOf(select);
  select.addEventListener("change", () => showSettingsOf(select));
}

for (const button of navigator.clipboard ? document.querySelectorAll("[data-copy]") : []) {
  button.hidden = false;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copy).textContent);
    button.firstChild.textContent = "Copied";
    announce("Copied.");
    setTimeout(() => (button.firstChild.textContent = "Copy"), 2000);
  });
}

// A browser that is refused in mid-upload shows a broken connection in place of our page.
for (const form of document.querySelectorAll("form[data-limit]")) {
  form.addEventListener("change", ({ target }) => {
    if (target.type !== "file") return;
    const size = [...target.files].reduce((sum, file) => sum + file.size, 0);
    target.setCustomValidity(size > Number(form.dataset.limit) ? form.dataset.limitText : "");
    target.reportValidity();
  });
}

let unsaved = false;
document.addEventListener("input", ({ target }) => {
  unsaved ||= Boolean(target.closest("form[data-unsaved]"));
});
document.addEventListener("submit", (event) => {
  const question = event.target.dataset.confirm;
  if (question && !confirm(question)) event.preventDefault();
  else if ("unsaved" in event.target.dataset) unsaved = false;
});
addEventListener("beforeunload", (event) => unsaved && event.preventDefault());

document.querySelector(".invalid :is(input, select, textarea)")?.focus();
