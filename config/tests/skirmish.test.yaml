zone: ../skirmish.yaml

tests:
  the sides shoot each other, and each body is cleared after ten seconds:
    for: 500s
    seeds: 0..4
    expect: [aim, shot, hit, died]
    count:
      - {despawn: {reason: cleared}, as_often_as: died}
      - {spawn: {group: reds}, times: 6..12}
      - {spawn: {group: blues}, times: 6..12}
    never: [spawn: {group: blue_reserve}]

  soldiers are named for their side, and have a model each:
    for: 1s
    count:
      - {spawn: {faction: Red, name: Red *, model: "*"}, times: 6}
      - {spawn: {faction: Blue, name: Blue *, model: "*"}, times: 6}

  the reserve waits to be called, and fires only at the living:
    for: 200s
    inputs:
      - kill: reds/soldier.1
      - {at: 5s, signal: {group: blue_reserve, name: deploy}}
    expect: [shot: {bot: blue_reserve/*}]
    never: [{aim: {target: reds/soldier.1}, by: 29.9s}]
    count:
      - {spawn: {group: blue_reserve}, at: 5s, times: 6}
      - {spawn: {group: blue_reserve}, times: 6}
