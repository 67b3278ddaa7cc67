// Runs last, once all the other files have been read.

readData().then((/** @type {{run?: Run, comparison?: Comparison, batch?: Batch, placement?: Placement}} */ data) => {
  const main = /** @type {HTMLElement} */ (document.querySelector("main"));
  if (data.run) showRun(main, data.run);
  if (data.comparison) showComparison(main, data.comparison);
  if (data.batch) showBatch(main, data.batch);
  if (data.placement) showPlacement(main, data.placement);
  main.removeAttribute("aria-busy");
});
