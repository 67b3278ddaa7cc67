# What do a panel on the body, wind and a battery each take from the gain of flying a surface?
#
#   skybeam batch docs/examples/studies/escort-costs.yaml --out costs --figure costs.svg --metric shadowed_throughput_mbps,outage_fraction
#
# Each case changes one thing in escort with one drone. A body can't follow other nodes, so it keeps the facing that place gives it.
extends: escort
seeds: 80
drones: [{name: drone, count: 1}]

sweep:
  surfaces.ris:
    labels: [gimbal, body, wind of 8 m/s, battery for 15 s, body in that wind]
    values:
      - {}
      - {mount: body, facing: {azimuth: -177deg, elevation: -75deg}}
      - {}
      - {airframe: {battery: 0.7Wh}}
      - {mount: body, facing: {azimuth: -177deg, elevation: -75deg}}
  weather:
    with: surfaces.ris
    values:
      - {}
      - {}
      - {wind: {speed: 8m/s, from: 270deg, turbulence: moderate}}
      - {}
      - {wind: {speed: 8m/s, from: 270deg, turbulence: moderate}}
  policies.trajectory: [hover, plan]
