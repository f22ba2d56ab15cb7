import "../rail/index.js";
import "./app.js";
