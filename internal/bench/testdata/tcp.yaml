# One download over a link of about 1 Gb/s, as tcp.cc has it in ns-3.
duration: 100s
radio: {bandwidth: 127MHz}
stations:
  - {name: bs, position: [0, 0, 40]}
drones:
  - name: scout
    mobility: {model: fixed, position: [100, 0, 40]}
    traffic: {model: tcp, congestion: cubic, rtt: 10ms, buffer: 1.25MB}
