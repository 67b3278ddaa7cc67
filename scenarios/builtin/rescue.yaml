# Rescuers walk a street that no station can see. A drone circles over it, and relays for a station on the edge of town.
#
# The relay decodes and forwards in half duplex. A tower cuts its backhaul for a third of each lap, and a surface offers a way round.
name: rescue
duration: 20s
seeds: 20

city:
  buildings:
    - {name: tower, footprint: [[150, -19], [162, -19], [162, -5], [150, -5]], height: 75m}
    - {name: warehouse, footprint: [[175, -60], [205, -60], [205, 60], [175, 60]], height: 22m}
    - {name: north block, footprint: [[220, 14], [280, 14], [280, 40], [220, 40]], height: 24m}
    - {name: south block, footprint: [[220, -40], [280, -40], [280, -14], [220, -14]], height: 18m}

stations:
  - name: bs
    position: [0, 0, 10]
    facing: {azimuth: 30deg, elevation: 14deg}
  - name: uav
    mobility: {model: path, points: [[235, 10, 70], [265, 10, 70], [265, -10, 70], [235, -10, 70]], speed: 5m/s, loop: true}
    facing: {toward: rescuer}   # a gimbal follows their reports
    array: {columns: 16, rows: 16}
    power: 10dBm
    backhaul: {station: bs, array: {columns: 8, rows: 8}}   # without it, the drone's link to the network would be ideal

surfaces:
  - {name: ris, position: [6, 16, 12], mount: wall, facing: {azimuth: -58deg, elevation: 5deg}, stations: [bs]}

users:
  - name: rescuer
    count: 6
    mobility: {model: random-waypoint, min: [220, -12, 1.5], max: [280, 12, 1.5], speed: [1m/s, 2m/s]}

policies:
  link: position

compare: [exhaustive, nr, track, position, "gru:network=false", gru, oracle]
