# What choosing a station by its load gains over choosing the strongest.
extends: downtown
duration: 10s
seed: 101
seeds: 40
stations:
  - {name: bs2, position: [170, 0, 6], facing: {azimuth: 180deg, elevation: 28deg}}
sweep:
  policies.link: [position, position:balance=true, gru:network=false, gru, gru:outage_price=100]
