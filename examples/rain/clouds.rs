//! A whole feature, with its state, a setting, a phase, dice, an event, an edit and a tool.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use shoal::feature::{
    AddFeature, CellWriter, Clock, EventKind, FeatureEdit, FeatureTool, Key, Phase, Purpose, Rules,
    Section, TickEvent, TickEvents, Value,
};

/// The drops that a new cloud holds for each cell of its width.
const DROPS_PER_CELL: u32 = 20;
/// A cloud reaches this many cells beyond each end of the drag that made it.
const MARGIN: u16 = 8;

const FALLS: Purpose = Purpose::named("rain falls");
const PLACE: Purpose = Purpose::named("rain place");
/// A drop has left a cloud. The amount is 1.
pub const DROP: EventKind = EventKind("drop");

pub fn plugin(app: &mut App) {
    app.add_state_section::<Clouds>()
        .add_rules::<RainRules>()
        .add_phase(Phase::Sand, rain)
        .add_tool(FeatureTool {
            name: "cloud",
            label: "Cloud",
            help: "Drag along the sky to hang a rain cloud there.",
            edit: |from, to| Box::new(AddCloud { from, to }),
        });
}

#[derive(Resource)]
struct RainRules {
    chance: f32,
}

impl Default for RainRules {
    fn default() -> Self {
        Self { chance: 0.5 }
    }
}

impl Rules for RainRules {
    const TABLE: &'static str = "rain";
    const TITLE: &'static str = "Rain";
    const KEYS: &'static [Key<Self>] = &[Key {
        name: "chance",
        label: "Chance",
        help: "How likely each cloud is to let a drop fall in a tick.",
        value: |rules| Value::Number(&mut rules.chance, 0.0..=1.0),
    }];
}

/// The clouds that have water left.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Clouds(pub Vec<Cloud>);

/// A row of cells from which drops fall.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cloud {
    left: i16,
    y: i16,
    width: u16,
    drops: u32,
}

impl Section for Clouds {
    const TAG: &'static str = "clouds";

    fn capture(world: &World, _earlier: Option<&Self>) -> Option<Self> {
        world.get_resource::<Self>().filter(|clouds| !clouds.0.is_empty()).cloned()
    }

    fn restore(section: Option<&Self>, world: &mut World) {
        world.insert_resource(section.cloned().unwrap_or_default());
    }

    fn clear(world: &mut World, area: IRect) {
        let middle = |cloud: &Cloud| {
            IVec2::new(i32::from(cloud.left) + i32::from(cloud.width) / 2, cloud.y.into())
        };
        world.resource_mut::<Self>().0.retain(|cloud| !area.contains(middle(cloud)));
    }

    fn check(&self, _tables: &World) -> Result<(), &'static str> {
        let is_possible = |cloud: &Cloud| cloud.width > 0 && cloud.drops > 0;
        if self.0.iter().all(is_possible) { Ok(()) } else { Err("a cloud is empty") }
    }
}

/// Hangs a cloud over the columns of a drag, at the height where the drag began.
#[derive(Debug)]
pub struct AddCloud {
    pub from: IVec2,
    pub to: IVec2,
}

impl FeatureEdit for AddCloud {
    fn apply(&self, world: &mut World) {
        let left = (self.from.x.min(self.to.x) - i32::from(MARGIN)) as i16;
        let width = (self.from.x.abs_diff(self.to.x) as u16).saturating_add(2 * MARGIN);
        let drops = DROPS_PER_CELL * u32::from(width);
        world.resource_mut::<Clouds>().0.push(Cloud { left, y: self.from.y as i16, width, drops });
    }
}

fn rain(
    mut clouds: ResMut<Clouds>,
    mut cells: CellWriter,
    mut events: ResMut<TickEvents>,
    rules: Res<RainRules>,
    clock: Res<Clock>,
) {
    let dice = clock.dice();
    for (nth, cloud) in (0..).zip(&mut clouds.0) {
        if dice.fraction(FALLS, nth) >= rules.chance {
            continue;
        }
        cloud.drops -= 1;
        let along = dice.roll(PLACE, nth) % u64::from(cloud.width);
        let at = IVec2::new(i32::from(cloud.left) + along as i32, cloud.y.into());
        if cells.get(at).is_some_and(|cell| cell.material == "empty") && cells.place(at, "water") {
            events.report(|| [TickEvent::new(DROP, at.as_vec2(), 1.0)]);
        }
    }
    clouds.0.retain(|cloud| cloud.drops > 0);
}
