// Runs a zone in the game's own process, with no daemon: studio_game ZONE.yaml
#include <iostream>

#include "server/files/zone_file.hpp"
#include "server/protocol/fact_encoder.hpp"
#include "server/protocol/message_decoder.hpp"
#include "states/machine/zone.hpp"

int main(int argc, char** argv) try {
  if (argc != 2) throw std::runtime_error("name one zone file\n");
  troupe::TeamManager manager;
  troupe::Diagnostics diagnostics;
  const std::shared_ptr<const troupe::Script> script = load_zone_file(manager, argv[1], diagnostics);
  if (!script) throw std::runtime_error(diagnostics.text());
  troupe::Zone& zone = manager.add_zone(script, /*seed=*/0);

  troupe::MessageDecoder decoder;
  zone.apply(decoder.decode(R"({"type": "player", "player": "you", "at": [2, 3]})"));

  troupe::FactEncoder encoder(zone.directory());
  std::string lines;
  while (zone.now() < 10 * troupe::ticks_per_second) {
    zone.step();
    // A game can also read them as they are, with `fact.as<troupe::MoveFact>()`.
    for (const troupe::Fact& fact : zone.facts()) encoder.encode(fact, std::nullopt, lines);
    zone.clear_facts();
  }
  std::cout << lines;
  return 0;
} catch (const std::exception& failure) {
  std::cerr << failure.what();
  return 1;
}
