# The zone starts at 07:25, and a game hour takes five minutes.
zone: ../caravan.yaml

tests:
  with no players, the stand-ins make both runs, with an ambush each way:
    for: 40m
    expect:
      - {state: {group: caravan, state: going_to_agora}, at: "07:30"}
      - {spawn: {group: caravan, role: guard}, at: "08:00"}
      - {mission_started: {}, at: "08:00"}
      - &ambush_out {state: {state: outbound, punctual: stand_and_fight}}
      - &delivery {emit: {name: goods_delivered, data: {to: merchant}}}
      - &ambush_back {state: {state: homebound, punctual: stand_and_fight}}
      - mission: {id: caravan/mission/1, outcome: success}
      - {state: {group: caravan, state: going_to_agora}, at: "13:30"}
      - {mission_started: {}, at: "14:00"}
      - *ambush_out
      - *delivery
      - *ambush_back
      - mission: {id: caravan/mission/2, outcome: success}
    count:
      - {mission_started: {}, times: 2}
      - {state: {state: going_to_agora, punctual: null}, times: 2}
      - {spawn: {group: caravan, role: guard}, by: 1000s, times: 1}
      - {<<: *delivery, times: 2}
      - {despawn: {reason: stabled}, times: 8}
      - {loot: {bot: wolves/wolf.1}, times: 1..}
    check: &at_home [{group: caravan, state: at_home, punctual: null}]

  a player joins in talk, replaces the mercenary, and earns the outcome:
    for: 700s
    players:
      escort:
        at: agora
        hp: 500
        script:
          - follow: caravan
          - {at: 32s, talk: caravan/aldo}
          - {after: 1s, end_talk: {}}
          - {at: 60s, talk: caravan/aldo}
          - {when: dialogue, choose: I will fight.}
          - {at: 200s, talk: caravan/aldo}
    expect:
      - dialogue: {id: off_to_agora}
      - notice: {player: escort, roles: [fighter, healer, merchant]}
      - dialogue: {id: join_up}
      - dialogue: {id: welcome_aboard}
      - dialogue: {id: keep_close}
      - notice: {text: "Thank you, escort."}
      - mission: {outcome: success, players: [escort]}
    never: [spawn: {bot: caravan/dirk}]
    count: [{dialogue: {}, times: 4}]

  a player who never comes is reminded, waited for half an hour, and dropped:
    for: 400s
    players:
      slow: {at: [100, 17], script: [&as_healer {at: 30s, join: {group: caravan, role: healer}}]}
    expect:
      - {notice: {player: slow}, at: 75s}
      - {notice: {player: slow}, at: 125s}
      - {notice: {player: slow}, at: 175s}
      - {notice: {player: slow}, at: 225s}
      - {notice: {player: slow}, at: 275s}
      - roster: {players: {}}
      - spawn: {bot: caravan/mira}
      - {mission_started: {}, at: "08:30"}
    count: [{notice: {player: slow}, times: 5}, {spawn: {bot: caravan/mira}, times: 1}]

  it leaves as soon as a late player comes:
    for: 400s
    players:
      slow: {at: [100, 17], script: [*as_healer, {at: 250s, player: {at: agora}}]}
    expect: [{mission_started: {}, at: 250s}]

  it waits for a lost link, and drops the player when their grace is over:
    for: 700s
    players:
      escort:
        at: agora
        script:
          - &as_merchant {at: 30s, join: {group: caravan, role: merchant}}
          - follow: caravan
          - {at: 195s, player_lost: {}}
          - {at: 205s, player: {}}
          - {at: 300s, player_lost: {}}
    expect:
      - {state: {punctual: waiting_for_link}, at: 195s}
      - {state: {group: caravan, punctual: null}, at: 205s}
      - {roster: {players: {}}, at: 360s}
      - mission: {outcome: success, players: []}
    check: [{at: 195s..204.9s, group: caravan, punctual: waiting_for_link}]

  it stands still while a player asks for a pause:
    for: 300s
    players:
      escort: {at: agora, script: [*as_merchant, follow: caravan, {at: 195s, pause: caravan}, {at: 260s, ready: caravan}]}
    expect:
      - {state: {punctual: paused}, at: 195s}
      - {state: {group: caravan, punctual: null}, at: 260s}
    never: [{move: {bot: caravan/aldo}, at: 195s..259.9s}]
    check: [{at: 195s..259.9s, group: caravan, punctual: paused}]

  it waits once for an escort who stays behind, and goes on without them:
    for: 800s
    players: {idler: {at: agora, script: [*as_merchant]}}
    expect: [mission: {outcome: success, players: []}]
    count: [{state: {punctual: waiting_for_escort}, times: 1}]

  it goes on when a stray escort catches up:
    for: 400s
    players:
      idler: {at: agora, script: [*as_merchant, {when: {state: {punctual: waiting_for_escort}}, follow: caravan}]}
    expect:
      - state: {punctual: waiting_for_escort}
      - {state: {group: caravan, punctual: null}, within: 30s}
    never: [roster: {players: {}}]

  it flees home when the leader dies:
    for: 400s
    inputs: [{at: 210s, kill: caravan/aldo}]
    expect:
      - mission: {outcome: failure, reason: leader_died}
      - &flight {state: {group: caravan, state: fleeing_home}, at: 210s}
      - &homecoming {state: {group: caravan, state: at_home}}
    count: &one_flight [{mission: {}, times: 1}, {state: {group: caravan}, from: 210s, times: 2}]

  it flees home when the last animal dies:
    for: 400s
    inputs: [{at: 200s, kill: caravan/aldo/mule.1}, {at: 210s, kill: caravan/aldo/mule.2}]
    expect: [mission: {outcome: failure, reason: animals_lost}, *flight, *homecoming]
    count: *one_flight

  it waits at a blocked bridge until the way is clear:
    for: 700s
    inputs: [{at: 185s, block: {id: cart, at: bridge, radius: 4}}, {at: 250s, unblock: cart}]
    expect:
      - state: {punctual: waiting_for_road}
      - {state: {state: outbound, punctual: null}, at: 250s..251s}
      - mission: {outcome: success}
    check: *at_home

  a passer-by who helps against the wolves is thanked:
    for: 5m
    players:
      hunter:
        at: [60, 21.5]
        script: [{when: {attack: {bot: wolves/wolf.1}}, damage: {bot: wolves/wolf.1, amount: 30}}]
    expect: [say: {text: "Our thanks, hunter!"}, emit: {name: reward, data: {player: hunter}}]

  a departure is skipped while the last run is out:
    for: 700s
    inputs: [{at: 205s, clock: "13:29"}]
    expect: [emit: {name: departure_skipped}, *delivery, mission: {outcome: success}]
    count: [{emit: {}, times: 2}, {mission: {}, times: 1}]

  through kills and lost links, every run has one outcome and gets home:
    for: "13:29"
    seeds: 0..199
    players:
      escort:
        at: agora
        script:
          - {at: 30s, join: {group: caravan, role: fighter}, optional: true}
          - follow: caravan
          - {at: 30s..250s, chance: 60%, player_lost: {}}
          - {after: 0s..100s, player: {}}
          - {after: 0s..150s, chance: 40%, player_lost: {}}
          - {after: 0s..100s, player: {}}
      other: {at: [28, 17], script: [{<<: *as_healer, optional: true}]}
    inputs:
      - &misfortune {at: 25s..475s, chance: 35%, optional: true, kill: caravan/aldo}
      - {<<: *misfortune, kill: caravan/berit}
      - {<<: *misfortune, kill: caravan/mira}
      - {<<: *misfortune, kill: caravan/dirk}
      - {<<: *misfortune, kill: caravan/aldo/mule.1, chance: 60%}
      - {<<: *misfortune, kill: caravan/aldo/mule.2, chance: 60%}
      - {<<: *misfortune, kill: wolves/wolf.1}
      - {<<: *misfortune, kill: merchant/moss}
    count:
      - {mission_started: {}, times: 0..1}
      - {mission: {}, as_often_as: mission_started}
      - {despawn: {bot: caravan/*}, as_often_as: {spawn: {group: caravan}}}
    check: *at_home
