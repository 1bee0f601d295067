"use strict";
const token = new URLSearchParams(location.search).get("token");
const banner = document.getElementById("banner");
let edition = document.currentScript.dataset.edition;
// run names the run that last answered, and ending is how it ended, once it has.
let run = "", ending = "", listening = false;
// outage is aborted when the run falls silent, since the requests under way may never be answered.
let outage = new AbortController();

const words = {
  running: "Running",
  finished: "Finished.",
  interrupted: "Interrupted. The same command resumes the run.",
  failed: "Stopped before the end. The run's terminal or log says why.",
  unreachable: "The run cannot be reached, so these results may be old.",
  replaced: "Another run has this port: open the address that it printed.",
};

function show(state, addition = "") {
  const label = document.getElementById("state"), text = (words[state] + " " + addition).trim();
  if (label.textContent === text) return;
  keepingPlace(() => {
    banner.dataset.state = state;
    label.textContent = text;
  });
}

// keepingPlace makes a change, after which the first thing in view lies where it did, and the selection stands.
function keepingPlace(change) {
  const top = element => element.getBoundingClientRect().top, edge = banner.getBoundingClientRect().bottom;
  const inView = [...document.querySelectorAll("h2, h3, li, p, dl, tbody tr, figure, pre")]
    .filter(element => element.getBoundingClientRect().bottom > edge).slice(0, 200).map(element => [element, top(element)]);
  const selection = getSelection(), { anchorNode, anchorOffset, focusNode, focusOffset, isCollapsed } = selection;
  const scrolled = scrollY > 0;
  change();
  const [anchor, before] = inView.find(([element]) => element.isConnected) ?? [];
  if (scrolled && anchor && Math.abs(top(anchor) - before) >= 0.5) scrollBy(0, top(anchor) - before);
  if (!isCollapsed && anchorNode.isConnected && focusNode.isConnected &&
      (selection.anchorOffset !== anchorOffset || selection.focusOffset !== focusOffset)) {
    const within = (node, offset) => Math.min(offset, node.length ?? node.childNodes.length);
    selection.setBaseAndExtent(anchorNode, within(anchorNode, anchorOffset), focusNode, within(focusNode, focusOffset));
  }
}

// key is the same for a node and its next edition. A row is known by its labels, and a table by its title.
function key(node) {
  const names = node.matches?.("tr, .listing") ? [...node.children].filter(child => child.matches(".label, h3")) : [];
  return [node.nodeName, node.id, ...names.map(name => name.matches("h3") ? name.firstChild.data.trim() : name.textContent)].join("\n");
}

// patch makes a node like its next edition, and keeps every part that it can, since those hold scrolling and selection.
function patch(node, next) {
  if (node.isEqualNode(next)) return;
  if (node.nodeType !== Node.ELEMENT_NODE) {
    node.data = next.data;
    return;
  }
  for (const name of node.getAttributeNames()) if (!next.hasAttribute(name)) node.removeAttribute(name);
  for (const { name, value } of next.attributes) if (node.getAttribute(name) !== value) node.setAttribute(name, value);
  const spare = Map.groupBy([...node.childNodes].reverse(), key);
  const pairs = [...next.childNodes].map(child => [spare.get(key(child))?.pop(), child]);
  for (const children of spare.values()) children.forEach(child => child.remove());
  let place = node.firstChild;
  for (const [kept, child] of pairs) {
    if (kept) patch(kept, child);
    if (kept && kept === place) place = place.nextSibling;
    else node.insertBefore(kept ?? child, place);
  }
}

// update patches the elements that have the ids of those in html.
function update(html) {
  const parsed = document.createElement("template");
  parsed.innerHTML = html;
  keepingPlace(() => [...parsed.content.children].forEach(next => patch(document.getElementById(next.id), next)));
  document.title = document.querySelector("h1").textContent + " · specgrid";
}

async function get(path, signal = outage.signal) {
  const response = await fetch(path + "?" + new URLSearchParams({ token, after: edition, listening }), { cache: "no-store", signal });
  if (!response.ok) throw response;
  return response;
}

// The answer to "end" comes when the run ends, so it reaches a hidden tab too, whose timers are held back.
async function listenForEnd() {
  listening = true;
  try {
    const response = await get("end");
    run = response.headers.get("Specgrid-Run");
    show(ending = response.headers.get("Specgrid-Ending"), "Waiting for the last results.");
    update(await response.text());
    show(ending);
  } catch {
    if (ending) show(ending, "The last results did not arrive: specgrid report writes them.");
  }
  listening = false;
}

async function renewProgress() {
  try {
    const response = await get("progress", AbortSignal.timeout(5000)), html = await response.text();
    if (ending && response.headers.get("Specgrid-Run") === run) return;
    ending = "";
    update(html);
    show("running");
    if (!listening) listenForEnd();
  } catch (failure) {
    if (failure.status === 403) show("replaced");
    else if (!ending && banner.dataset.state !== "replaced") {
      show("unreachable");
      outage.abort();
      outage = new AbortController();
    }
  }
}

async function renewResults() {
  if (banner.dataset.state !== "running") return;
  const response = await get("results"), html = await response.text();
  if (ending || !html) return;
  edition = response.headers.get("Specgrid-Edition");
  update(html);
}

async function repeat(step, pause) {
  for (;;) {
    await new Promise(resolve => setTimeout(resolve, pause));
    if (!document.hidden) await step().catch(() => {}); // renewProgress tells the reader.
  }
}

listenForEnd();
repeat(renewProgress, 1000);
repeat(renewResults, 2000);
