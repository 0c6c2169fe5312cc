// An action of the studio's own.
#include "states/machine/zone.hpp"

namespace studio {
namespace {

struct Boast final : troupe::Action {  // Or DialogueAction, if a player's choice may run it.
  static constexpr troupe::About about{"boast", "Raises the group's fame."};
  troupe::Amount by{1};

  void describe(troupe::Fields& field) { field("by", by, "How much.").main(); }
  void execute(const troupe::Context& context) const override { context.team.set_fame(context.team.fame() + by); }
};

const troupe::Registration boast_registration([](troupe::TeamManager& manager) { manager.add_actions<Boast>(); });

}  // namespace
}  // namespace studio
