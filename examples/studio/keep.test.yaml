zone: keep.yaml
tests:
  the sentry boasts, and paces out and back:
    for: 10s
    players: {you: {at: [2, 3]}}
    expect:
      - say: {text: My fame is 3.}
      - {move: {bot: sentry/one}, at: 4s}
