# Which pair of a link policy and a precoder carries most, as the channel, the front end and the processor change.
extends: hybrid
seeds: 10
sweep:
  control.speed:
    labels: [as built in, fast drones, slow front end, slow processor]
    values: [10GFLOP/s, 10GFLOP/s, 10GFLOP/s, 0.005GFLOP/s]
  drones.drone.mobility.speed:
    with: control.speed
    values: [[3m/s, 10m/s], [15m/s, 30m/s], [3m/s, 10m/s], [3m/s, 10m/s]]
  stations.bs.switch_time:
    with: control.speed
    values: [1us, 1us, 500us, 1us]
  policies.link: [track, position, gru:network=false, gru]
  policies.precoder: [matched, refine, dl-mdc:network=false, dl-mdc, ceo]
