# One bot with a steed and a pack animal, and two stables.
version: 1
include: [library/stable_round.yaml]

places:
  cottage: [0, 0]
  low_stable: [20, 0]
  high_stable: [20, -80]

groups:
  carrier:
    state: indoors
    spawned: false
    at: $house
    params: {house: cottage, first_stable: low_stable, second_stable: high_stable}
    bots:
      arne:
        name: Arne
        pets:
          horse: {keywords: [steed], model: horse, ride_speed: 6}
          donkey: {keywords: [pack], model: donkey, max_speed: 1}
