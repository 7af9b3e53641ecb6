import { find, findAll } from "./dom.js";

const tabs = findAll("[role=tab]");
const addressOf = (tab) => `#${tab.getAttribute("aria-controls")}`;

function select(chosen) {
  for (const tab of tabs) {
    tab.setAttribute("aria-selected", tab === chosen);
    tab.tabIndex = tab === chosen ? 0 : -1;
    find(addressOf(tab)).hidden = tab !== chosen;
  }
}

for (const [index, tab] of tabs.entries()) {
  tab.onclick = () => {
    select(tab);
    history.replaceState(null, "", addressOf(tab));
  };
  tab.onkeydown = ({ key }) => {
    const step = { ArrowRight: 1, ArrowLeft: -1 }[key];
    const next = step && tabs.at((index + step) % tabs.length);
    next?.focus();
    next?.click();
  };
}

find("#skip").onclick = () => find("[role=tabpanel]:not([hidden]) [data-answer]").focus();

select(tabs.find((tab) => addressOf(tab) === location.hash) ?? tabs[0]);
