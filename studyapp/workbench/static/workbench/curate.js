// Adds the words selected in the stream to the poem, as its next line.

const button = document.getElementById("add-line");
const poem = document.getElementById("id_text");
let selected = "";

// Widened to whole words, since a drag seldom starts at a word's first letter.
function selectedWords() {
  const stream = document.querySelector(".stream");
  const selection = getSelection();
  if (!stream || selection.isCollapsed) return "";
  const range = selection.getRangeAt(0);
  if (!stream.contains(range.commonAncestorContainer)) return "";
  const before = new Range();
  before.setStart(stream, 0);
  before.setEnd(range.startContainer, range.startOffset);
  const text = ` ${stream.textContent} `;
  const picked = range.toString();
  if (!picked.trim()) return "";
  const start = 1 + before.toString().length + picked.length - picked.trimStart().length;
  const end = start + picked.trim().length;
  return text.slice(text.lastIndexOf(" ", start) + 1, text.indexOf(" ", end));
}

if (button) {
  button.hidden = false;
  document.addEventListener("selectionchange", () => {
    // A tap on the button clears the selection first, so the last one is remembered.
    selected = selectedWords() || selected;
    button.disabled = !selected;
  });
  button.addEventListener("click", () => {
    const line = selected[0].toLocaleUpperCase() + selected.slice(1);
    poem.value += (poem.value && !poem.value.endsWith("\n") ? "\n" : "") + line;
    poem.dispatchEvent(new Event("input", { bubbles: true }));
    getSelection().removeAllRanges();
    selected = "";
    button.disabled = true;
  });
}
