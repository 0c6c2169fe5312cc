zone: ../village.yaml

tests:
  each kind keeps its hours:
    for: 24.5h game
    count:
      - {act: {act: fish}, times: 1..}
      - {act: {act: fetch_water}, times: 1..}
      - {act: {act: sit}, times: 1..}
      - {act: {act: sleep}, times: 1..}
      - {act: {act: watch_birds}, times: 1..}
      - {move: {creep: true, speed: 0.7}, times: 1..}
      - {spawn: {kind: ranger}, by: "10:06", times: 1}
      - {spawn: {bot: census/*}, by: "10:06", times: 11}
    never:
      - {act: {act: sleep}, by: "21:59"}
      - {act: {act: fish}, at: "22:30..05:00"}
      - act: {act: sit, seat: null}
      - move: {bot: healer/yrsa}
      - stuck

  nobody vanishes in sight of a player:
    note: The whole village is within 70 m of the green.
    for: "23:00"
    players: {p: {at: [50, 28]}}
    never: [despawn]

  the inn shuts for lunch and for the night, with its lamp out and its door locked:
    for: 24.5h game
    expect:
      - {light: {on: false}, at: "12:30..12:40"}
      - {door: {locked: true}, at: 1657s..1663s}
      - {door: {locked: false}, at: "13:30..13:40"}
      - light: {on: true}
      - {light: {on: false}, at: "22:00..22:10"}
      - door: {locked: true}
      - {door: {locked: false}, at: "06:00..06:10"}
      - light: {on: true}
    count: [{door: {}, times: 5}, {light: {}, times: 5}]
    check: [{at: "13:24", bot: innkeeper/marta, near: cottage, within: 0.02}]

  the innkeeper sells only at her counter, and answers a call:
    for: "14:30"
    players:
      p:
        at: &counter [61.5, 12.5]
        yaw: 0
        script:
          - {at: "12:00", buy: &pie {bot: innkeeper/marta, item: pie}}
          - {at: "13:00", player: {at: [76.5, 13]}}
          - buy: *pie
          - talk: innkeeper/marta
          - {at: "13:12", player: {at: *counter}}
          - {at: "14:00", buy: *pie}
          - chat: Landlord, you BLOCKHEAD
    expect:
      - bought
      - error: {code: closed}
      - dialogue: {id: inn_shut}
      - bought
      - chat: {text: "Landlord, you *"}
      - say: {bot: innkeeper/marta, text: "Coming, p!"}
    never: [chat: {text: "*BLOCKHEAD*"}]
    count: [{bought: {}, times: 2}, {dialogue: {}, times: 1}, {say: {bot: innkeeper/marta}, times: 1}]

  the innkeeper says so when her stock runs out:
    for: 1m
    players:
      p:
        at: *counter
        script:
          - buy: {bot: innkeeper/marta, item: pie, count: 4}
          - buy: {bot: innkeeper/marta, item: ale, count: 30}
          - buy: {bot: innkeeper/marta, item: lantern}
          - {at: 30s, buy: {bot: innkeeper/marta, item: lantern}}
    count: [{say: {text: That was the last of it.}, times: 1}]
    expect: [{say: {text: That was the last of it.}, at: 30s}]

  the healer asks the shard for her fee:
    for: 20s
    players:
      p:
        at: [73, 35.5]
        script:
          - {at: 1s, talk: healer/yrsa}
          - {at: 2s, choose: Heal me*}
          - {at: 3s, answer: yes}
          - {at: 4s, choose: Thanks.}
    expect:
      - dialogue: {id: healer_welcome}
      - ask: {name: heal, data: {gold: 50}}
      - dialogue: {id: healer_done}
      - {dialogue_end: {reason: done}, at: 4s}
    count: [{dialogue: {}, times: 2}, {ask: {}, times: 1}, {greeted: {bot: healer/yrsa}, times: 1}]
