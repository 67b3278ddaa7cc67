# A ris-hybrid station that serves four drones at once, so a link policy and a precoder are both at work.
#
# The station is the precoding paper's transmitter: 256 one-bit elements in four
# sub-surfaces, with zero forcing on top. A relay nearby reaches behind the tower.
name: hybrid
duration: 5s
seed: 1
seeds: 20

radio:
  carrier: 200GHz
  bandwidth: 1GHz
  channel: saleh-valenzuela

city:
  buildings:
    - {name: tower, footprint: [[17, 6], [21, 6], [21, 9], [17, 9]], height: 40m}

stations:
  - name: bs
    position: [0, 0, 6]
    facing: {azimuth: 0deg, elevation: 28deg}
    array: {columns: 16, rows: 16}
    power: 20dBm
    front_end: ris-hybrid
    rf_chains: 4
    bits: 1

surfaces:
  - name: ris
    position: [8, -6, 12]
    facing: {azimuth: 95deg, elevation: 0deg}
    array: {columns: 128, rows: 128}
    bits: 2

drones:
  - name: drone
    count: 4
    mobility: {model: random-waypoint, min: [25, -15, 15], max: [48, 22, 35], speed: [3m/s, 10m/s]}

policies:
  link: track
  precoder: refine

compare:
  - precoder: random
  - precoder: ceo
  - precoder: dl-mdc:network=false
  - precoder: dl-mdc
  - precoder: matched
  - precoder: refine
