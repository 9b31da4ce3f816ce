//! Reads and writes a scene's `[[paint]]` entries: shapes, maps, pictures and landscapes.

use std::sync::Arc;

use bevy::prelude::*;

use super::catalogue::MAX_SIDE;
use super::lists::{bounds, cell, read_ink};
use super::node::{Node, or};
use super::paint::{Layer, Paint, Shape};
use super::setting::{Named, NamedValue};
use super::write::{Entry, map_text, text};
use super::{Landscape, MAX_MEGABYTES, Picture, Scene, SceneError, materials, named};
use crate::sand::{Ink, MaterialId, Materials};

pub(super) fn read(node: &Node, scene: &mut Scene) -> Result<(), SceneError> {
    let name = named::read(node, scene.paint.iter().filter_map(|layer| layer.name.as_deref()))?;
    let layer = read_layer(node, name, scene)?;
    scene.paint.push(layer);
    Ok(())
}

/// Reads all of an entry but its name.
pub(super) fn read_layer(
    node: &Node,
    name: Option<Arc<str>>,
    scene: &mut Scene,
) -> Result<Layer, SceneError> {
    let [_, loose, separate, pin, landscape, paint @ ..] = node.fields([
        "name",
        "loose",
        "separate",
        "pin",
        "landscape",
        "material",
        "density",
        "checks",
        "at",
        "map",
        "rect",
        "ellipse",
        "polygon",
        "line",
        "image",
    ])?;
    if let Some(landscape) = landscape {
        if let Some(unused) = [loose, separate, pin].iter().chain(&paint).flatten().next() {
            return Err(unused.error(format!(
                "`{}` has no effect on a landscape, which fills the whole world",
                unused.key
            )));
        }
        let paint = Paint::Landscape(landscape.choice(Landscape::NAMES)?).into();
        return Ok(Layer { name, paint, is_loose: false, is_separate: false, pin: None });
    }
    let is_loose = or(loose, false, Node::flag)?;
    if !is_loose && let Some(idle) = pin.as_ref().or(separate.as_ref()) {
        return Err(idle.error(format!("`{}` needs `loose = true`", idle.key)));
    }
    let is_separate = or(separate, false, Node::flag)?;
    let pin = or(pin, None, |node| cell(node).map(Some))?;
    let paint = read_paint(node, paint, scene)?.into();
    Ok(Layer { name, paint, is_loose, is_separate, pin })
}

impl Layer {
    /// Its entry in the list with this key.
    pub(super) fn to_toml(&self, list: &str, materials: &Materials) -> String {
        let entry = Entry::new(list)
            .with_some("name", self.name.as_deref().map(text))
            .with_some("loose", self.is_loose.then_some(true))
            .with_some("separate", self.is_separate.then_some(true))
            .with_some("pin", self.pin);
        match &*self.paint {
            Paint::Fill { shape, ink: Ink::Cells { material, density, .. } } => {
                let entry = entry.with("material", text(&materials[*material].name));
                with_shape(entry.with_some("density", (*density < 1.0).then_some(density)), shape).0
            }
            // Only a tool paints with warmth.
            Paint::Fill { .. } => String::new(),
            Paint::Landscape(kind) => entry.with("landscape", text(kind.names()[kind.chosen()])).0,
            Paint::Map { at, rows } => {
                let symbol = |id: &Option<MaterialId>| materials[id.unwrap_or_default()].symbol;
                let rows = rows.iter().rev().map(|row| row.iter().map(symbol).collect());
                entry.with("at", at).with("map", map_text(&rows.collect::<Vec<_>>())).0
            }
        }
    }
}

fn with_shape(entry: Entry, shape: &Shape) -> Entry {
    match shape {
        Shape::Rect(bounds) => entry.with_rect(*bounds),
        Shape::Ellipse(bounds) => entry.with_bounds("ellipse", *bounds),
        Shape::Polygon(corners) => entry.with_points("polygon", corners),
        Shape::Line(corners) => entry.with_points("line", corners),
        Shape::Checks(shape, side) => with_shape(entry, shape).with("checks", side),
    }
}

fn read_paint(
    node: &Node,
    fields: [Option<Node>; 10],
    scene: &mut Scene,
) -> Result<Paint, SceneError> {
    let [material, density, checks, at, map, rect, ellipse, polygon, line, image] = fields;
    if let Some(image) = image {
        if let Some(unused) =
            [density, checks, at, map, ellipse, polygon, line].into_iter().flatten().next()
        {
            return Err(unused.error(format!(
                "`{}` has no effect on an image, which takes `rect` and `material`",
                unused.key
            )));
        }
        return read_picture(&image, rect, material, scene);
    }
    let shape = match (&map, rect, ellipse, polygon, line) {
        (Some(map), None, None, None, None) => {
            if let Some(unused) = material.or(density).or(checks) {
                return Err(unused.error(format!(
                    "`{}` has no effect on a map, whose symbols say what goes where",
                    unused.key
                )));
            }
            return Ok(Paint::Map {
                at: or(at, IVec2::ZERO, cell)?,
                rows: map_rows(map, &scene.materials)?,
            });
        }
        (None, Some(rect), None, None, None) => Shape::Rect(bounds(&rect)?),
        (None, None, Some(ellipse), None, None) => Shape::Ellipse(bounds(&ellipse)?),
        (None, None, None, Some(polygon), None) => Shape::Polygon(corners(&polygon, 3)?),
        (None, None, None, None, Some(line)) => Shape::Line(corners(&line, 2)?),
        _ => {
            return Err(node.error(
                "each `paint` needs exactly one of `rect`, `ellipse`, `polygon`, `line`, `map`, `image` and `landscape`",
            ));
        }
    };
    if let Some(at) = at {
        return Err(at.error("`paint.at` places a map; a shape gives its own coordinates"));
    }
    let shape = match checks {
        Some(side) => Shape::Checks(shape.into(), side.whole(1..=MAX_SIDE as i32)?),
        None => shape,
    };
    Ok(Paint::Fill { shape, ink: read_ink(material, "stone", density, &scene.materials)? })
}

fn read_picture(
    image: &Node,
    rect: Option<Node>,
    allowed: Option<Node>,
    scene: &mut Scene,
) -> Result<Paint, SceneError> {
    let world = scene.settings.region().cells;
    let known = &scene.materials;
    let area = or(rect, IRect::from_corners(IVec2::ZERO, world), bounds)?;
    let allowed = or(allowed, known.for_pictures(), |node| {
        materials::read_set_where(node, known, |it| it.in_pictures)
    })?;
    let (path, bytes) = image.file(MAX_MEGABYTES)?;
    let picture = Picture::from_bytes(&path.to_string_lossy(), &bytes);
    let picture = picture.map_err(|error| image.error(error))?;
    let paint = picture.to_paint(area, world, known, |id| allowed.contains(id));
    scene.inputs.push(path);
    Ok(paint)
}

/// The materials of a map's symbols, top row first. `None` leaves a cell as it is.
fn map_rows(
    node: &Node,
    materials: &Materials,
) -> Result<Vec<Vec<Option<MaterialId>>>, SceneError> {
    let lines: Vec<&str> =
        node.text()?.trim_end_matches([' ', '\t']).lines().map(str::trim_end).collect();
    let indent_of = |line: &&str| line.len() - line.trim_start_matches([' ', '\t']).len();
    let indent = lines.iter().filter(|line| !line.is_empty()).map(indent_of).min().unwrap_or(0);
    let read_line = |(number, line): (usize, &&str)| {
        let read_symbol = |symbol| match materials.with_symbol(symbol) {
            Some(material) => Ok(Some(material).filter(|&material| material != MaterialId::EMPTY)),
            None => {
                let known: String = materials.iter().map(|(_, material)| material.symbol).collect();
                Err(node.error_in_line(
                    number,
                    format!("no material has the symbol {symbol:?}; the symbols are {known}"),
                ))
            }
        };
        line.get(indent..).unwrap_or_default().chars().map(read_symbol).collect()
    };
    lines.iter().enumerate().map(read_line).collect()
}

fn corners(node: &Node, least: usize) -> Result<Vec<IVec2>, SceneError> {
    const MOST: usize = 10_000;
    let items = node.items()?;
    if !(least..=MOST).contains(&items.len()) {
        return Err(node.expected(format!("{least} to {MOST} corners, each [x, y]")));
    }
    items.iter().map(cell).collect()
}
