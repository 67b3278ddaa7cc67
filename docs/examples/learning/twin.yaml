# Where does gru beat its twin, tie with it and lose?
extends: downtown
seeds: 20
frame: 4ms
sweep:
  policies.link: [gru:network=false, gru]
  radio.diffraction:
    labels: [as built in, no map, "hard shadows, exact map", "hard shadows, map 3 m off", "hard shadows, no map", sway of 1°, drones at 40 m/s, slow processor]
    values: [true, true, false, false, false, true, true, true]
  control.map:
    with: radio.diffraction
    values: [{}, none, exact, {error: 3m, height_error: 3m}, none, {}, {}, {}]
  surfaces.ris.wobble:
    with: radio.diffraction
    values: [{}, {}, {}, {}, {}, {attitude: 1deg}, {}, {}]
  drones.drone.mobility.speed:
    with: radio.diffraction
    values: [[5m/s, 20m/s], [5m/s, 20m/s], [5m/s, 20m/s], [5m/s, 20m/s], [5m/s, 20m/s], [5m/s, 20m/s], 40m/s, [5m/s, 20m/s]]
  control.speed:
    with: radio.diffraction
    values: [10GFLOP/s, 10GFLOP/s, 10GFLOP/s, 10GFLOP/s, 10GFLOP/s, 10GFLOP/s, 10GFLOP/s, 0.01GFLOP/s]
