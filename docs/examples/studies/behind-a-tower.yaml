# What serves four people behind a tower best: a passive, an active or a STAR surface, two in a row, or a relay drone?
#
#   skybeam batch docs/examples/studies/behind-a-tower.yaml --out tower --figure tower.svg --metric throughput_mbps,outage_fraction,energy_j
#
# Every surface has 128 × 128 elements of one bit, on a mast of 10 m. docs/results.md says how the places were chosen.
duration: 20s
seeds: 40
city:
  buildings: [{name: tower, footprint: [[40, -15], [60, -15], [60, 15], [40, 15]], height: 60m}]
users:
  - {name: walker, count: 4, mobility: {model: random-waypoint, min: [70, -12, 1.5], max: [110, 12, 1.5], speed: [1m/s, 2m/s]}}
policies: {link: position}

sweep:
  surfaces:
    labels: [no helper, passive surface, active surface, "STAR surface, even split", "STAR surface, all passed through",
             two passive in a row, active and passive in a row, relay drone]
    values:
      - []
      - [{name: a, mount: wall, position: [80, 35, 10], facing: {azimuth: -115deg, elevation: -10deg}}]
      - [{name: a, mount: wall, position: [80, 40, 10], facing: {azimuth: -115deg, elevation: -10deg}, mode: active}]
      - [{name: a, mount: wall, position: [55, 25, 10], facing: {azimuth: 175deg, elevation: 5deg}, mode: star}]
      - [{name: a, mount: wall, position: [55, 25, 10], facing: {azimuth: 175deg, elevation: 5deg}, mode: star, transmit_share: 100%}]
      - - {name: a, mount: wall, position: [0, 17, 10], facing: {azimuth: -45deg}}
        - {name: b, mount: wall, position: [105, 17, 10], facing: {azimuth: -150deg, elevation: -15deg}, after: [a]}
      - - {name: a, mount: wall, position: [0, 17, 10], facing: {azimuth: -45deg}, mode: active}
        - {name: b, mount: wall, position: [105, 17, 10], facing: {azimuth: -150deg, elevation: -15deg}, after: [a]}
      - []
  stations:                     # the station faces its helper
    with: surfaces
    values:
      - [{name: bs, position: [0, 0, 10]}]
      - [{name: bs, position: [0, 0, 10], facing: {azimuth: 24deg}}]
      - [{name: bs, position: [0, 0, 10], facing: {azimuth: 27deg}}]
      - [{name: bs, position: [0, 0, 10], facing: {azimuth: 24deg}}]
      - [{name: bs, position: [0, 0, 10], facing: {azimuth: 24deg}}]
      - [{name: bs, position: [0, 0, 10], facing: {azimuth: 90deg}}]
      - [{name: bs, position: [0, 0, 10], facing: {azimuth: 90deg}}]
      - - {name: bs, position: [0, 0, 10], facing: {azimuth: 25deg}}
        - {name: uav, position: [70, 32, 20], mount: gimbal, facing: {toward: walker}, array: {columns: 16, rows: 16}, power: 10dBm, backhaul: bs}
