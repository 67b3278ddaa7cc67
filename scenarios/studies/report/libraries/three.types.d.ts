export * from "./three.js";
export as namespace THREE;
