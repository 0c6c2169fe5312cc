zone: ../walker_talker.yaml

tests:
  groups stroll together, linger at the agora, and stop to chat:
    for: 1h
    count:
      - {state: {state: lingering, punctual: null}, from: 1s, times: 6..}
      - {state: {punctual: chatting}, times: 21..}
    never: [{state: {group: gossips, state: strolling}, by: 29.9s}]
    check:
      - {at: 0s..1h, bot: millers/odo, near: millers/berta, within: 6}
      - {at: 0s..30s, bot: gossips/maud, near: agora, within: 8}

  they call on their own keepers, who answer:
    for: 1h
    expect:
      - say: {bot: weavers/ilse, text: "*Anselm*"}
      - {emit: {group: weavers, name: visited, data: {keeper: priest}}, within: 2.1s}
    count:
      - {say: {bot: priest/anselm, text: "*Ilse*"}, as_often_as: {emit: {group: weavers, name: visited}}}
      - {emit: {group: millers, name: visited, data: {keeper: smith}}, times: 1..}
      - {emit: {group: scribe, name: visited, data: {keeper: innkeeper}}, times: 1..}
    never: [move: {bot: priest/anselm}]

  a famous player is admired, but not by merchants:
    for: 10m
    players: {p: {at: [36, 26], name: Sigrid, fame: 150}}
    expect: [say: {text: "Look, it is Sigrid!"}, act: {act: wave}]
    count: [{state: {punctual: admiring}, times: 3..}]
    never: [state: {group: pedlar, punctual: admiring}]

  any other player is not:
    for: 10m
    players: {p: {at: [36, 26], fame: 99}}
    never: [state: {punctual: admiring}]

  only merchants hail players:
    for: 20m
    players: {p: {at: [36, 43], name: Newcomer}}
    expect: [say: {bot: pedlar/tobin, text: "*Newcomer*"}]
    count: [{say: {text: "*Newcomer*"}, as_often_as: {say: {bot: pedlar/tobin, text: "*Newcomer*"}}}]

  nobody is stranded, whatever the seed:
    for: 1500s
    seeds: 1..5
    count:
      - &walks_late {from: 1300s, times: 1.., move: {bot: millers/odo}}
      - {<<: *walks_late, move: {bot: weavers/pim}}
      - {<<: *walks_late, move: {bot: scribe/corwin}}
      - {<<: *walks_late, move: {bot: gossips/edda}}
      - {<<: *walks_late, move: {bot: pedlar/tobin}}
      - {<<: *walks_late, move: {bot: children/kit}}
