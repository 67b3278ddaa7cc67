# The drone paper's setting: shadows cut at once, and the controller has no map.
extends: downtown
frame: 4ms
radio: {diffraction: false}
control: {map: none}
compare: [gru:network=false, track, "gru:memory=false", "gru:network=false,memory=true", gru]
