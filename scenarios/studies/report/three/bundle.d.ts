export * from "./entry.js";
export as namespace THREE;
