# Surfaces too slow to search, served by position.
extends: downtown
seeds: 20
frame: 4ms
control: {map: exact}
surfaces:
  - {name: ris, navigation: {level_error: 0m, height_error: 0m}}
sweep:
  surfaces.ris.switch_time: [1ms, 10ms]
  drones.drone.navigation: [{level_error: 1.5m, height_error: 3m}, {level_error: 0.01m, height_error: 0.03m}]
  policies.link: [track, position, gru:network=false, gru]
