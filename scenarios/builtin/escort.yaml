# downtown, with a surface that the trajectory policy flies.
extends: downtown
name: escort
seeds: 20

surfaces:
  - name: ris
    mobility: {model: controlled, start: [81, 8, 82], min: [0, -60, 30], max: [140, 60, 120]}
    facing: {between: [bs, drone]}

policies:
  link: position
  trajectory: hover

compare: [{trajectory: hover}, {trajectory: circle}, {trajectory: follow}, {trajectory: plan}]
