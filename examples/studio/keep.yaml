states:
  on_watch:
    roles: {default: {profile: pacer, length: 4}}
    reactions:
      - {when: encounter_player, do: [{boast: 3}, {say: "My fame is {group.fame}."}]}
groups:
  sentry: {state: on_watch, bots: {one: {}}}
