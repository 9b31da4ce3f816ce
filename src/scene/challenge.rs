//! Reads and writes a scene's `[challenge]`: its goals, and what the player may use to meet them.

use bevy::prelude::*;

use super::devices::Device;
use super::devices::probe::{self, Measure, Probe, Site};
use super::ignored::Severity;
use super::node::{Node, or};
use super::write::{Entry, text};
use super::{Scene, SceneError, Tool, materials, named};
use crate::electricity::PartKind;
use crate::flock;
use crate::life::LifeRules;
use crate::sand::MaterialId;

/// The most goals of a challenge. The window has room for this many, and counts each several times
/// a second.
const MAX_GOALS: usize = 8;
/// More than any world can count.
const MAX_TARGET: f64 = 1e10;

/// Goals for the player, and limits on what they may use. It has no effect on the simulation.
#[derive(Clone, Debug)]
pub(crate) struct Challenge {
    /// The tools that the player may use. If it is empty, all are allowed.
    pub tools: Vec<Tool>,
    /// The materials that the player may use. If it is empty, all are allowed.
    pub materials: Vec<MaterialId>,
    /// The kinds of part that the player may add. With `None`, all are allowed.
    pub parts: Option<Vec<PartKind>>,
    /// For how many ticks all goals must be met at once.
    pub hold: u32,
    /// Whether that count starts again whenever matter enters or leaves the ecosystem.
    pub is_sealed: bool,
    /// Never empty.
    pub goals: Vec<Goal>,
}

/// A value that a probe has to reach.
#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub text: String,
    pub probe: Probe,
    pub target: Target,
}

#[derive(Clone, Copy, Debug)]
pub(crate) enum Target {
    AtLeast(f64),
    AtMost(f64),
}

impl Goal {
    pub(crate) fn is_met_by(&self, value: f64) -> bool {
        match self.target {
            Target::AtLeast(least) => value >= least,
            Target::AtMost(most) => value <= most,
        }
    }
}

impl Scene {
    /// Whether the challenge, if there is one, allows a tool. Moving the view is always allowed.
    pub(crate) fn allows_tool(&self, tool: Tool) -> bool {
        let allows = |it: &Challenge| it.tools.is_empty() || it.tools.contains(&tool);
        tool == Tool::Move || self.challenge.as_ref().is_none_or(allows)
    }

    /// Whether a goal of its challenge needs more fish than this world can ever have again.
    pub(crate) fn has_too_few_fish(&self, world: &mut World) -> bool {
        let life = world.resource::<LifeRules>();
        if self.allows_tool(Tool::AddFish)
            || life.breeding
            || life.ecosystem
            || self.timetable.adds_fish()
        {
            return false;
        }
        let fish = flock::population(world) as f64;
        self.challenge.iter().flat_map(|it| &it.goals).any(|goal| {
            let counts_fish =
                goal.probe.measure == Measure::Fish && matches!(goal.probe.site, Site::Region(_));
            counts_fish && matches!(goal.target, Target::AtLeast(least) if least > fish)
        })
    }

    pub(crate) fn allows_part(&self, kind: PartKind) -> bool {
        self.challenge
            .as_ref()
            .and_then(|it| it.parts.as_ref())
            .is_none_or(|all| all.contains(&kind))
    }

    pub(crate) fn allows_material(&self, material: MaterialId) -> bool {
        let allows = |it: &Challenge| it.materials.is_empty() || it.materials.contains(&material);
        self.challenge.as_ref().is_none_or(allows)
    }
}

impl Challenge {
    /// Whether every goal holds in this tick.
    pub(crate) fn is_met(&self, world: &World) -> bool {
        self.goals.iter().all(|goal| goal.is_met_by(goal.probe.value(world)))
    }

    pub(super) fn to_toml(&self, scene: &Scene) -> String {
        let material_name = |id: MaterialId| text(&scene.materials[id].name);
        let tools = toml::Value::Array(self.tools.iter().map(|tool| text(tool.name())).collect());
        let materials =
            toml::Value::Array(self.materials.iter().copied().map(material_name).collect());
        let parts = self
            .parts
            .as_ref()
            .map(|all| toml::Value::Array(all.iter().map(|it| text(it.name())).collect()));
        let goals = self.goals.iter().map(|goal| {
            let entry = Entry::new("challenge.goal").with("text", text(&goal.text));
            let entry = goal.probe.write(entry, scene);
            match goal.target {
                Target::AtLeast(count) => entry.with("at_least", count).0,
                Target::AtMost(count) => entry.with("at_most", count).0,
            }
        });
        format!("\n[challenge]\ntools = {tools}\nmaterials = {materials}\nhold = {}\n", self.hold)
            + if self.is_sealed { "sealed = true\n" } else { "" }
            + &parts.map(|parts| format!("parts = {parts}\n")).unwrap_or_default()
            + &goals.collect::<String>()
    }
}

pub(super) fn read(node: &Node, scene: &mut Scene) -> Result<(), SceneError> {
    let [tools, allowed, parts, hold, sealed, goals] =
        node.fields(["tools", "materials", "parts", "hold", "sealed", "goal"])?;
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
        parts: parts
            .map(|all| all.one_or_more().iter().map(|it| it.choice(&PartKind::ALL)).collect())
            .transpose()?,
        hold: or(hold, 60, |node| node.whole(0..=1_000_000))?,
        is_sealed: or(sealed, false, Node::flag)?,
        goals: goals.iter().map(|goal| read_goal(goal, scene)).collect::<Result<_, _>>()?,
    });
    Ok(())
}

fn read_goal(node: &Node, scene: &Scene) -> Result<Goal, SceneError> {
    let [rect, line, body, measure, material, species, direction] = probe::KEYS;
    let [text, at_least, at_most, name, of_probe @ ..] = node.fields([
        "text", "at_least", "at_most", "probe", rect, line, body, measure, material, species,
        direction,
    ])?;
    let text =
        text.ok_or_else(|| node.error("each goal needs a `text` that says what it counts"))?;
    // Its place is not checked against the world's size, or a save of a world that was made smaller
    // would not open.
    let probe = match (name, of_probe.iter().flatten().next()) {
        (None, _) => probe::read_fields(node, of_probe, Measure::Fish, scene)?,
        (Some(_), Some(idle)) => {
            return Err(idle.error(format!("`{}` has no effect beside a `probe`", idle.key)));
        }
        (Some(node), None) => {
            let name = node.as_name()?;
            let mut probes = scene.devices.probes();
            let unknown = named::unknown("probe", &name, probes.clone().map(|(name, _)| name));
            probes.find(|(own, _)| *own == name).ok_or_else(|| node.error(unknown))?.1.clone()
        }
    };
    let [least, most] = probe.range().map(|limit| limit.clamp(-MAX_TARGET, MAX_TARGET));
    let target = match (at_least, at_most) {
        (Some(value), None) => Target::AtLeast(value.exact(least..=most)?),
        (None, Some(value)) => Target::AtMost(value.exact(least..=most)?),
        _ => return Err(node.error("each goal needs either `at_least` or `at_most`")),
    };
    Ok(Goal { text: text.text()?.into(), probe, target })
}
