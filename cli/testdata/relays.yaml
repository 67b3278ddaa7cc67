# A terminal behind each kind of helper: a relay, a moving chain with an active surface, a STAR surface and a flying station.
duration: 1s
city:
  buildings:
    - {name: tower, footprint: [[40, -15], [60, -15], [60, 15], [40, 15]], height: 60m}
    - {name: wall, footprint: [[120, -60], [125, -60], [125, 40], [120, 40]], height: 60m}
    - {name: fence, footprint: [[60, -4], [120, -4], [120, -3], [60, -3]], height: 30m}
stations:
  - {name: bs, position: [0, 0, 10], facing: {elevation: 10deg}}
  - {name: uav, mobility: {model: path, points: [[150, 70, 40], [150, 100, 40]], speed: 8m/s}, facing: {toward: scout}, backhaul: bs}
  - {name: sky, mobility: {model: path, points: [[0, -80, 40], [30, -90, 40]], speed: 8m/s}, facing: {toward: far}}
surfaces:
  - {name: a, position: [10, 19, 10], facing: {between: [bs, b]}, mode: active, gain: 30dB, stations: [bs]}
  - {name: b, mobility: {model: path, points: [[105, 19, 10], [115, 19, 10]], speed: 2m/s}, facing: {between: [a, walker]}, after: [a], stations: [bs]}
  - {name: pane, position: [55, -25, 10], facing: {azimuth: 185deg}, mode: star, mount: wall, stations: [bs]}
drones:
  - {name: scout, mobility: {model: random-waypoint, min: [160, -20, 20], max: [190, 20, 30], speed: 5m/s}, traffic: {model: constant, rate: 200Mb/s}}
users:
  - {name: walker, mobility: {model: random-waypoint, min: [85, 2, 1.5], max: [95, 8, 1.5], speed: 1m/s}}
  - {name: shopper, mobility: {model: fixed, position: [75, -9, 1.5]}}
  - {name: far, mobility: {model: fixed, position: [20, -120, 1.5]}}
