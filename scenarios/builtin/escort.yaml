# downtown, with a surface that the trajectory policy flies. It starts where `skybeam place downtown --move ris --link position` puts it.
extends: downtown
name: escort
seeds: 20

surfaces:
  - name: ris
    mobility: {model: controlled, start: [81, 8, 82], min: [0, -60, 30], max: [140, 60, 120]}
    facing: {between: [bs, drone]}    # until a trajectory policy turns the gimbal

policies:
  link: position
  trajectory: hover

compare: [{trajectory: hover}, {trajectory: circle}, {trajectory: follow}, {trajectory: plan}]
