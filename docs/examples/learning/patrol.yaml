# Four drones patrol every 10 s, and a train passes close to the nearer station: on the same schedule, or at random.
duration: 100s
seeds: 20
frame: 10ms
radio: {carrier: 200GHz, bandwidth: 1GHz, diffraction: false}
control: {map: none}
stations:
  - {name: near, position: [0, 0, 6], facing: {azimuth: 0deg, elevation: 28deg}, power: 0dBm}
  - {name: far, position: [280, 0, 6], facing: {azimuth: 180deg, elevation: 14deg}, power: 0dBm}
drones:
  - {name: a, mobility: {model: path, points: [[80, -30, 45], [80, 30, 45]], speed: 12m/s, loop: true}}
  - {name: b, mobility: {model: path, points: [[100, 30, 50], [100, -30, 50]], speed: 12m/s, loop: true}}
  - {name: c, mobility: {model: path, points: [[70, 10, 40], [70, -50, 40]], speed: 12m/s, loop: true}}
  - {name: d, mobility: {model: path, points: [[110, -10, 55], [110, 50, 55]], speed: 12m/s, loop: true}}
blockers:
  - {name: train, width: 30m, height: 4m, mobility: {model: fixed, position: [4, 62.5, 8]}}
sweep:
  policies.link: [gru:network=false, gru]
  blockers.train.mobility:
    labels: [on schedule, at random]
    values:
      - {model: path, points: [[4, 62.5, 8], [4, -62.5, 8]], speed: 25m/s, loop: true}
      - {model: random-waypoint, min: [4, -62.5, 8], max: [4, 62.5, 8], speed: 25m/s}
