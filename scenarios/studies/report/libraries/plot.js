// The parts of Observable Plot that pages use, and those of D3, which it is built on.

export {axisX, axisY, dot, frame, gridX, gridY, line, link, plot, rect, ruleX, ruleY, scale, text} from "@observablehq/plot";
export {tickStep} from "d3-array";
export {scaleLinear} from "d3-scale";
