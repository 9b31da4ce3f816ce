//! Reads and writes a scene's `[challenge]`: its goals, and what the player may use to meet them.

use bevy::prelude::*;

use super::ignored::Severity;
use super::lists::bounds;
use super::node::{Node, or};
use super::write::{Entry, text};
use super::{Scene, SceneError, Tool, materials, species};
use crate::flock::SpeciesId;
use crate::sand::MaterialId;

/// The most goals of a challenge. The window has room for this many, and counts each several times
/// a second.
const MAX_GOALS: usize = 8;

/// Goals for the player, and limits on what they may use. It has no effect on the simulation.
#[derive(Clone, Debug)]
pub(crate) struct Challenge {
    /// The tools that the player may use. If it is empty, all are allowed.
    pub tools: Vec<Tool>,
    /// The materials that the player may use. If it is empty, all are allowed.
    pub materials: Vec<MaterialId>,
    /// For how many ticks all goals must be met at once.
    pub hold: u32,
    /// Never empty.
    pub goals: Vec<Goal>,
}

/// A count within an area that has to be reached.
#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub text: String,
    /// In cells.
    pub rect: IRect,
    pub counted: Counted,
    pub target: Target,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Counted {
    /// The fish of one species, or with `None` all fish.
    Fish(Option<SpeciesId>),
    Cells(MaterialId),
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    AtLeast(u32),
    AtMost(u32),
}

impl Scene {
    /// Whether the challenge, if there is one, allows a tool. Moving the view is always allowed.
    pub(crate) fn allows_tool(&self, tool: Tool) -> bool {
        let allows = |it: &Challenge| it.tools.is_empty() || it.tools.contains(&tool);
        tool == Tool::Move || self.challenge.as_ref().is_none_or(allows)
    }

    pub(crate) fn allows_material(&self, material: MaterialId) -> bool {
        let allows = |it: &Challenge| it.materials.is_empty() || it.materials.contains(&material);
        self.challenge.as_ref().is_none_or(allows)
    }
}

impl Challenge {
    pub(super) fn to_toml(&self, scene: &Scene) -> String {
        let material_name = |id: MaterialId| text(&scene.materials[id].name);
        let tools = toml::Value::Array(self.tools.iter().map(|tool| text(tool.name())).collect());
        let materials =
            toml::Value::Array(self.materials.iter().copied().map(material_name).collect());
        let goals = self.goals.iter().map(|goal| {
            let entry =
                Entry::new("challenge.goal").with("text", text(&goal.text)).with_rect(goal.rect);
            let entry = match goal.counted {
                Counted::Cells(id) => entry.with("material", material_name(id)),
                Counted::Fish(id) => {
                    entry.with_some("species", id.map(|id| text(&scene.species_table[id].name)))
                }
            };
            match goal.target {
                Target::AtLeast(count) => entry.with("at_least", count).0,
                Target::AtMost(count) => entry.with("at_most", count).0,
            }
        });
        format!("\n[challenge]\ntools = {tools}\nmaterials = {materials}\nhold = {}\n", self.hold)
            + &goals.collect::<String>()
    }
}

pub(super) fn read(node: &Node, scene: &mut Scene) -> Result<(), SceneError> {
    let [tools, allowed, hold, goals] = node.fields(["tools", "materials", "hold", "goal"])?;
    let goals = or(goals, Vec::new(), Node::items)?;
    if !(1..=MAX_GOALS).contains(&goals.len()) {
        return Err(
            node.error(format!("a `challenge` needs 1 to {MAX_GOALS} `[[challenge.goal]]`"))
        );
    }
    if scene.challenge.is_some() && !node.is_override() {
        let message = "this `challenge` replaces the one before it, since a scene has only one";
        scene.note_ignored(node, Severity::Harmless, message);
    }
    let known: Vec<_> = Tool::all().map(|tool| (tool.name(), tool)).collect();
    let tools = tools.iter().flat_map(Node::one_or_more).map(|tool| tool.choice(&known));
    let allowed = allowed.iter().flat_map(Node::one_or_more);
    scene.challenge = Some(Challenge {
        tools: tools.collect::<Result<_, _>>()?,
        materials: allowed
            .map(|it| materials::named(&it, &scene.materials))
            .collect::<Result<_, _>>()?,
        hold: or(hold, 60, |node| node.whole(0..=1_000_000))?,
        goals: goals.iter().map(|goal| read_goal(goal, scene)).collect::<Result<_, _>>()?,
    });
    Ok(())
}

fn read_goal(node: &Node, scene: &Scene) -> Result<Goal, SceneError> {
    let [text, rect, material, species, at_least, at_most] =
        node.fields(["text", "rect", "material", "species", "at_least", "at_most"])?;
    let text =
        text.ok_or_else(|| node.error("each goal needs a `text` that says what it counts"))?;
    let counted = match (material, species) {
        (Some(_), Some(_)) => {
            return Err(node.error("a goal counts a `material` or a `species`, not both"));
        }
        (Some(name), None) => Counted::Cells(materials::named(&name, &scene.materials)?),
        (None, Some(name)) => Counted::Fish(Some(species::named(&name, &scene.species_table)?)),
        (None, None) => Counted::Fish(None),
    };
    let target = match (at_least, at_most) {
        (Some(count), None) => Target::AtLeast(count.whole(1..=u32::MAX)?),
        (None, Some(count)) => Target::AtMost(count.whole(0..=u32::MAX)?),
        _ => return Err(node.error("each goal needs either `at_least` or `at_most`")),
    };
    // Not checked against the world's size, or a save of a world that was made smaller would not open.
    let whole_world = IRect::from_corners(IVec2::ZERO, scene.settings.region().cells);
    Ok(Goal { text: text.text()?.into(), rect: or(rect, whole_world, bounds)?, counted, target })
}
