# What does sounding a quarter of the patterns gain, on a fast and on a slow front end?
#
#   skybeam batch docs/examples/studies/few-pilots.yaml --out few-pilots
extends: hybrid
compare: null
sweep:
  stations.bs.sounding: [null, {share: 25%, estimator: sparse}]
  stations.bs.switch_time: [1us, 1ms]
  control.precoder_period: [100ms, 200ms, 300ms, 400ms, 600ms]
