export * from "./pdf.js";
export as namespace PDF;
