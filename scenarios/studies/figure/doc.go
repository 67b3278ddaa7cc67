// Package figure describes charts, and draws them for print.
//
// A [Panel] is the one description of a chart: its words, axes, ticks and points. This package draws it with gonum/plot
// as SVG or PDF, and a report's page draws its JSON with Observable Plot. Neither chooses a label, a range or a tick.
//
// Series differ in colour (Okabe and Ito's, which colour-blind readers can tell apart) and in dashes and marks,
// by their place in a panel, so they can be told apart in grey. Text is wrapped, and never cut.
// The same figure gives the same bytes, and each file is replaced in one step.
package figure
