# downtown, with a surface that the trajectory policy flies.
extends: downtown
name: escort
seeds: 20

surfaces:
  - name: ris
    mobility: {model: controlled, start: [70, 7, 82], min: [20, -60, 65], max: [140, 60, 120]}
    facing: {between: [bs, drone]}

policies:
  link: position
  trajectory: hover

compare: [{trajectory: hover}, {trajectory: circle}]
