export * from "./plot.js";
export as namespace Plot;
