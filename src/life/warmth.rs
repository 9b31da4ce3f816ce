//! The steering rule that turns fish back from water that is getting too hot.

use bevy::prelude::*;

use super::Life;
use crate::flock::{Compute, FlockRules, Focus, Force, Position, Velocity};
use crate::habitat::{Habitat, Surroundings, TOO_WARM};

/// Steers each fish away from heat. It feels as far ahead, and turns as hard, as it does to avoid
/// terrain.
pub(super) fn shun_heat(
    around: Surroundings,
    habitat: Res<Habitat>,
    focus: Res<Focus>,
    rules: Res<FlockRules>,
    compute: Compute,
    mut fish: Query<(Entity, &Position, &Velocity, &mut Force), With<Life>>,
) {
    if *habitat != Habitat::Water || !around.grid.has_heat_above(TOO_WARM) {
        return;
    }
    let celsius = |point| around.grid.heat_at(around.region.cell_at(point)).celsius();
    let steered = fish.iter_mut().filter(|fish| focus.includes(fish.0));
    compute.for_each_fish(steered, |(_, position, velocity, force)| {
        let heading = velocity.0.normalize_or_zero();
        let excess =
            |way: Vec2| (celsius(position.0 + way * rules.avoidance.radius) - TOO_WARM).max(0.0);
        if excess(heading) + excess(heading / 2.0) + excess(Vec2::ZERO) > 0.0 {
            let ways = [heading, heading / 2.0, heading.perp(), -heading.perp(), -heading];
            let hotter: Vec2 = ways.into_iter().map(|way| way * excess(way)).sum();
            // The force includes a nudge to one side, or a fish that meets the heat square on would
            // only brake.
            force.0 += rules.avoidance.weight * (heading.perp() / 4.0 - hotter.normalize_or_zero());
        }
    });
}
