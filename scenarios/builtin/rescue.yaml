# Rescuers walk a street that no station can see. A drone circles over it, and relays for a station on the edge of town.
#
# The relay decodes and forwards in half duplex. Its backhaul is tracked and blocked like any drone's link.
name: rescue
duration: 20s
seeds: 20

city:
  buildings:
    - {name: warehouse, footprint: [[60, -60], [100, -60], [100, 60], [60, 60]], height: 22m}
    - {name: chimney, footprint: [[70, 8], [74, 8], [74, 12], [70, 12]], min_height: 22m, height: 60m}
    - {name: north block, footprint: [[120, 14], [180, 14], [180, 40], [120, 40]], height: 24m}
    - {name: south block, footprint: [[120, -40], [180, -40], [180, -14], [120, -14]], height: 18m}

stations:
  - name: bs
    position: [0, 0, 10]
    facing: {azimuth: 0deg, elevation: 20deg}
  - name: uav
    mobility: {model: path, points: [[135, -10, 70], [165, -10, 70], [165, 10, 70], [135, 10, 70]], speed: 5m/s, loop: true}
    facing: {toward: rescuer}   # a gimbal follows their reports
    array: {columns: 16, rows: 16}
    backhaul: bs                # without it, the drone's link to the network would be ideal

users:
  - name: rescuer
    count: 6
    mobility: {model: random-waypoint, min: [120, -13, 1.5], max: [180, 13, 1.5], speed: [1m/s, 2m/s]}

blockers:
  - name: lorry
    count: 2
    width: 8m
    height: 4m
    mobility: {model: random-waypoint, min: [120, -10, 2], max: [180, 10, 2], speed: 3m/s}

policies:
  link: position

compare: [exhaustive, nr, track, position, "gru:network=false", gru, oracle]
