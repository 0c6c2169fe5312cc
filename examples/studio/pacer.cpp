// A profile of the studio's own.
#include "ai/walk/errand.hpp"
#include "ai/walk/walking_profile.hpp"
#include "states/machine/zone.hpp"

namespace studio {
namespace {

class Pacer final : public troupe::WalkingProfile {
 public:
  static constexpr troupe::About about{"pacer", "Paces from its home to the east and back."};

  void describe(troupe::Fields& field) {
    WalkingProfile::describe(field);
    field("length", length_, "How far it goes.");
  }

 private:
  /// It gives the ticks until it next wants a turn, and costs nothing meanwhile.
  troupe::Ticks live(troupe::Bot& bot, troupe::Team& team) const override {
    troupe::World& world = team.world();
    if (world.moving(bot.id)) return world.until_still(bot.id);
    const bool is_home = world.position(bot.id) == bot.home.at;
    const std::optional<troupe::Footing> goal =
        is_home ? world.ground(bot.id).footing(bot.home.at + troupe::Vec2{length_, 0}) : bot.home;
    const std::optional<troupe::Ticks> walk =
        goal ? walk_to(bot, world, *goal, manner.speed.value_or(troupe::Speed{1})) : std::nullopt;
    return walk.value_or(troupe::ticks_per_second);
  }

  troupe::Metres length_{5};
};

const troupe::Registration pacer_registration([](troupe::TeamManager& manager) { manager.add_profile<Pacer>(); });

}  // namespace
}  // namespace studio
