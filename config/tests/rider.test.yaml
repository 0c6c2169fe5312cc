zone: ../rider.yaml

tests:
  the rider leads both animals, stables one, rides back, and rests for ten minutes:
    for: 800s
    expect:
      - state: {state: indoors}
      - state: {state: to_first_stable}
      - state: {state: leading}
      - despawn: {bot: carrier/arne/donkey}
      - ride: {on: true}
      - state: {state: riding}
      - move: {bot: carrier/arne, speed: 6}
      - ride: {on: false}
      - state: {state: walking_home}
      - despawn: {bot: carrier/arne}
      - state: {state: indoors}
      - {spawn: {bot: carrier/arne}, within: 599.9s..600.1s}
    count:
      - {state: {}, by: 700s, times: 6}
      - {despawn: {}, by: 700s, times: 3}
      - {despawn: {bot: carrier/arne/horse, reason: stabled}, by: 700s, times: 1}
      - {move: {bot: carrier/arne, speed: 6}, by: 700s, times: 1}
    check:
      - {at: 60s, bot: carrier/arne/horse, near: carrier/arne, within: 4}
      - {at: 60s, bot: carrier/arne/donkey, near: carrier/arne/horse, within: 4}

  a rider who is killed in the saddle starts again later:
    for: 900s
    inputs: [{when: {ride: {on: true}}, after: 5s, kill: carrier/arne}]
    expect:
      - ride: {on: true}
      - ride: {on: false}
      - despawn: {bot: carrier/arne/horse, reason: owner_gone}
      - {ride: {on: true}, from: 10m}
      - ride: {on: false}
    count: [{ride: {}, times: 4}]
