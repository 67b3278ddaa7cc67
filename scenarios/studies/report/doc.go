// Package report makes one self-contained HTML page of a run, a comparison or a batch.
//
// For a run, hand a [Recorder] to it as its sink and then call [Recorder.Page],
// or give a trace to [OfTrace], [OfAnalysis] or [OfRerun].
// [OfComparison], [OfBatch] and [OfPlacement] make the others.
//
// A recorder's memory, and the page's size, have a bound whatever the run's
// length. Past it, neighbouring records are merged and never dropped: the
// number of outages and handoffs, the time lost to each cause and the least SNR all stay.
//
// The page's script is the files in page/, joined. They share one scope, and
// 'npm run --prefix .ci lint' checks their types. They are packed with the bundles of libraries/, and page/load.js unpacks them.
//
// A chart is a [figure.Panel], which a page draws as it is told. A batch's page fills its panels with the slice
// that the user chooses. [FigureOfBatch] and [FigureOfComparison] set the same panels for print.
//
// In a figure's CSV, a name that a spreadsheet
// would take for a formula gets an apostrophe in front. A comparison's page flies the first seed
// again under each policy for its timelines.
package report
