"use strict";
const results = document.getElementById("results");

function repeat(step, pause) {
  setTimeout(async () => {
    if (!document.hidden) {
      document.getElementById("offline").hidden = await step().then(() => true, () => false);
    }
    repeat(step, pause);
  }, pause);
}

async function get(address) {
  const response = await fetch(address);
  if (!response.ok) throw new Error(response.statusText);
  return response;
}

repeat(async () => {
  document.getElementById("progress").innerHTML = await (await get("progress")).text();
}, 1000);

repeat(async () => {
  const response = await get("results?after=" + results.dataset.edition);
  if (response.status === 204) return;
  results.innerHTML = await response.text();
  results.dataset.edition = response.headers.get("Specgrid-Edition");
}, 3000);
