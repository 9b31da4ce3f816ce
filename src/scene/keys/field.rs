//! The kinds of value that a key can have, and how each is read from TOML and written as TOML.

use std::ops::RangeInclusive;

use bevy::math::Vec2;

use super::{Keyed, ReadOver};
use crate::flock::Rule;
use crate::sand::{Growth, Heat, MaterialId, MaterialSet, Materials};
use crate::scene::materials::{is_reserved, named, read_set};
use crate::scene::node::Node;
use crate::scene::setting::NamedValue;
use crate::scene::write::{members, text};
use crate::scene::{SceneError, SliderScale};
use crate::text::abridged;

pub(crate) const MAX_COLOURS: usize = 16;
const MAX_TAGS: usize = 16;

/// Write access to the field that a key fills, with the limits of its value.
pub(crate) enum Field<'a> {
    Number(&'a mut f32, SliderScale),
    Count(&'a mut u32, SliderScale),
    SmallCount(&'a mut u8, SliderScale),
    /// A number that may be absent. The editor has a switch for it, and starts it at `usual`.
    Optional {
        value: &'a mut dyn OptionalNumber,
        limits: RangeInclusive<f64>,
        usual: f32,
    },
    /// In degrees Celsius. The editor shows room temperature while there is none.
    Temperature(&'a mut Option<Heat>, SliderScale),
    Flag(&'a mut bool),
    Choice(&'a mut dyn NamedValue),
    Text(&'a mut String),
    /// Text that is cut short if it is too long for a heading.
    ShortText(&'a mut String),
    /// A character that no other material has.
    Symbol(&'a mut char),
    Tags(&'a mut Vec<String>),
    Palette(&'a mut Vec<[u8; 3]>),
    /// The colours of the back, the belly and the fins. The first stands for any that are left out.
    FishColours(&'a mut [[u8; 3]; 3]),
    /// A vector of any length but 0.
    Direction(&'a mut Vec2),
    Material(&'a mut MaterialId),
    OptionalMaterial(&'a mut Option<MaterialId>),
    /// Names of materials, phases and tags.
    MaterialSet(&'a mut Option<MaterialSet>),
    /// A table with the keys of a [`Growth`].
    Growth(&'a mut Option<Growth>),
    /// A table with the keys of a [`Rule`].
    Rule(&'a mut Rule),
}

/// A value that a scene file either gives as a number or leaves out.
pub(crate) trait OptionalNumber {
    fn get(&self) -> Option<f32>;
    fn set(&mut self, number: Option<f32>);

    /// What the editor writes after the number.
    fn unit(&self) -> &'static str {
        ""
    }
}

impl OptionalNumber for Option<f32> {
    fn get(&self) -> Option<f32> {
        *self
    }

    fn set(&mut self, number: Option<f32>) {
        *self = number;
    }
}

impl OptionalNumber for Option<Heat> {
    fn get(&self) -> Option<f32> {
        self.map(Heat::celsius)
    }

    fn set(&mut self, degrees: Option<f32>) {
        *self = degrees.map(Heat::from_celsius);
    }

    fn unit(&self) -> &'static str {
        " °C"
    }
}

impl Field<'_> {
    pub(super) fn read(self, node: &Node, materials: &Materials) -> Result<(), SceneError> {
        let whole = |scale: SliderScale| {
            node.whole(*scale.limits.start() as u32..=*scale.limits.end() as u32)
        };
        match self {
            Self::Number(value, scale) => *value = node.number(scale.limits)?,
            Self::Count(value, scale) => *value = whole(scale)?,
            Self::SmallCount(value, scale) => *value = whole(scale)? as u8,
            Self::Optional { value, limits, .. } => value.set(Some(node.number(limits)?)),
            Self::Temperature(value, scale) => value.set(Some(node.number(scale.limits)?)),
            Self::Flag(value) => *value = node.flag()?,
            Self::Choice(value) => value.choose(node.one_of(&value.names())?),
            Self::Text(value) => *value = node.text()?.into(),
            Self::ShortText(value) => *value = abridged(node.text()?),
            Self::Symbol(value) => *value = read_symbol(node, *value, materials)?,
            Self::Tags(value) => *value = read_tags(node)?,
            Self::Palette(value) => *value = node.colours(1..=MAX_COLOURS)?,
            Self::FishColours(value) => {
                let given = node.colours(1..=3)?;
                *value = std::array::from_fn(|part| *given.get(part).unwrap_or(&given[0]));
            }
            Self::Direction(value) => {
                let direction = Some(node.point()?).filter(|it| it.try_normalize().is_some());
                *value = direction.ok_or_else(|| node.expected("[x, y] other than [0, 0]"))?;
            }
            Self::Material(value) => *value = named(node, materials)?,
            Self::OptionalMaterial(value) => *value = Some(named(node, materials)?),
            Self::MaterialSet(value) => *value = Some(read_set(node, materials)?),
            Self::Growth(value) => {
                super::read(node, value.get_or_insert_with(Growth::with_defaults), materials)?;
            }
            Self::Rule(value) => super::read(node, value, materials)?,
        }
        Ok(())
    }

    /// The `key = value` lines that read back as this value.
    pub(super) fn into_toml(self, key: &str, materials: &Materials) -> Vec<String> {
        let name = |id: MaterialId| text(&materials[id].name);
        let value = match self {
            Self::Number(value, _) => Some(value.to_string()),
            Self::Count(value, _) => Some(value.to_string()),
            Self::SmallCount(value, _) => Some(value.to_string()),
            Self::Optional { value, .. } => value.get().map(|number| number.to_string()),
            Self::Temperature(value, _) => value.get().map(|degrees| degrees.to_string()),
            Self::Flag(value) => Some(value.to_string()),
            Self::Choice(value) => Some(text(value.names()[value.chosen()]).to_string()),
            Self::Text(value) | Self::ShortText(value) => Some(text(value).to_string()),
            Self::Symbol(value) => Some(text(&value.to_string()).to_string()),
            Self::Tags(value) => Some(toml::Value::from(value.clone()).to_string()),
            Self::Palette(value) => Some(colours_toml(value)),
            Self::FishColours(value) => Some(colours_toml(value)),
            Self::Direction(value) => Some(value.to_string()),
            Self::Material(value) => Some(name(*value).to_string()),
            Self::OptionalMaterial(value) => value.map(|id| name(id).to_string()),
            Self::MaterialSet(value) => value.map(|set| {
                toml::Value::Array(members(set, materials).map(name).collect()).to_string()
            }),
            Self::Growth(value) => {
                let lines =
                    value.iter().flat_map(|it| super::to_toml(it, materials, ReadOver::BuiltIn));
                return lines.map(|line| format!("{key}.{line}")).collect();
            }
            Self::Rule(value) => {
                let pairs = super::to_toml(&*value, materials, ReadOver::BuiltIn);
                Some(format!("{{ {} }}", pairs.join(", ")))
            }
        };
        value.map(|value| format!("{key} = {value}")).into_iter().collect()
    }
}

/// `own` is the symbol that the material has so far, which it may name again.
fn read_symbol(node: &Node, own: char, materials: &Materials) -> Result<char, SceneError> {
    let is_visible = |symbol: &char| !symbol.is_whitespace() && !symbol.is_control();
    let symbol = node.text()?.parse().ok().filter(is_visible);
    let symbol = symbol.ok_or_else(|| node.expected("one visible character"))?;
    match materials.with_symbol(symbol).filter(|_| symbol != own) {
        Some(owner) => Err(node.error(format!(
            "the symbol {symbol:?} already stands for `{}`",
            materials[owner].name
        ))),
        None => Ok(symbol),
    }
}

fn read_tags(node: &Node) -> Result<Vec<String>, SceneError> {
    let items = node.one_or_more();
    if items.len() > MAX_TAGS {
        return Err(node.expected(format!("at most {MAX_TAGS} tags")));
    }
    let tag = |item: &Node| match item.as_name()? {
        name if is_reserved(&name) => Err(item.error(format!("the name `{name}` is reserved"))),
        name => Ok(name),
    };
    items.iter().map(tag).collect()
}

fn colours_toml(colours: &[[u8; 3]]) -> String {
    let hex = colours.iter().map(|[red, green, blue]| format!("#{red:02x}{green:02x}{blue:02x}"));
    toml::Value::from(hex.collect::<Vec<_>>()).to_string()
}
