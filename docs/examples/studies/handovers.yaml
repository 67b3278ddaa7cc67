# What handovers do to video, commands and TCP, when the control link is the link itself.
extends: downtown
duration: 10s
seeds: 20
radio: {rate: harq, diffraction: false}
control: {link: in-band}
stations:
  - {name: bs2, position: [170, 0, 6], facing: {azimuth: 180deg, elevation: 28deg}}
drones:
  - name: drone
    power: 20dBm
    traffic:
      - {model: video, direction: uplink, deadline: 30ms, start: 500ms}
      - {model: command, start: 500ms}
      - {model: tcp, start: 500ms}
sweep:
  handoff.scheme: [break-before-make, conditional, make-before-break]
  policies.link: [nr, track, position, gru:network=false, gru]
