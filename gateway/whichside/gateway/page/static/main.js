import "./tabs.js";
import "./toolbar.js";
import "./opening.js";
import "./saving.js";
import "./solving.js";
import "./complog.js";
import "./ilp.js";
import "./dreaming.js";
import { find } from "./dom.js";
import { resumeDrawing } from "./editing.js";

find("main").hidden = false; // Not before the kept work is in place.
resumeDrawing();
