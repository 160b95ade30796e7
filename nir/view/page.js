"use strict";
const hues = new Map(); // of the highlighted values, by lineage
const sheet = document.head.appendChild(document.createElement("style"));
let clicks = 0;

function paint() {
  sheet.textContent = [...hues].map(([v, hue]) => `
    .code div[data-v="${v}"], .code div[data-v="${v}"]:hover { background-color: hsl(${hue} 90% 55% / 20%); }
    var[data-v="${v}"] { background-color: hsl(${hue} 90% 55% / 50%); color: inherit; }`).join("");
}

// Scrolls the other columns so that the value's definition is level with the click.
function align(clicked) {
  const own = clicked.closest(".code");
  for (const code of document.querySelectorAll(".code")) {
    const line = code.querySelector(`div[data-v="${clicked.dataset.v}"]`);
    if (line && code !== own) {
      code.scrollTop = line.offsetTop - (clicked.offsetTop - own.scrollTop);
    }
  }
}

document.querySelector("main").addEventListener("click", (event) => {
  const heading = event.target.closest("h2 button");
  const value = event.target.closest("[data-v]");
  if (heading) {
    heading.ariaExpanded = !heading.closest("section").classList.toggle("folded");
  } else if (value && getSelection().isCollapsed) {
    if (!hues.delete(value.dataset.v)) {
      hues.set(value.dataset.v, (45 + 137 * clicks++) % 360);
      align(value);
    }
    paint();
  }
});

document.getElementById("clear").addEventListener("click", () => {
  hues.clear();
  paint();
});
