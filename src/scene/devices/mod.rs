//! Devices: things that are placed in a world and act in every tick, such as spouts and pumps.
//!
//! Scenes, saves, undo, the clipboard, the tools and the picture know only [`Device`] and
//! [`DeviceKind`]. A new kind is one file that has both, and its line in [`KINDS`].

mod pump;
mod spout;

use std::any::Any;
use std::fmt::Debug;
use std::sync::Arc;

use bevy::math::Affine2;
use bevy::prelude::*;

use super::ignored::Severity;
use super::node::Node;
use super::{Scene, SceneError};
use crate::sand::{MaterialId, Materials};
#[cfg(test)]
pub(crate) use pump::Pump;
pub(crate) use spout::Spout;

/// Every kind of device, in the order of the toolbox and of a scene's text.
pub(crate) const KINDS: [&DeviceKind; 2] = [&spout::KIND, &pump::KIND];

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Devices>();
    for kind in KINDS {
        (kind.plugin)(app);
    }
}

/// What all devices of one kind have in common.
pub(crate) struct DeviceKind {
    /// The name of its `[[list]]` in a scene, and of its tool. The tool's texts have the ids
    /// `tool-KEY` and `tool-KEY-help`.
    pub key: &'static str,
    /// The name of its tool's icon, one of those in `ui/shell/icons.rs`.
    pub icon: &'static str,
    /// The letter that chooses its tool.
    pub shortcut: &'static str,
    /// Whether its tool takes a material from the palette.
    pub takes_material: bool,
    /// Whether it does nothing unless `fluid.enabled` is on.
    pub needs_fluid: bool,
    /// Makes the device that its tool puts down.
    pub place: fn(Placement) -> Arc<dyn Device>,
    /// Reads one entry of its list.
    read: fn(&Node, &Scene) -> Result<Arc<dyn Device>, SceneError>,
    /// Adds the systems by which such devices act.
    plugin: fn(&mut App),
}

/// What a player has chosen when they put a device down. Each kind takes what it has a use for.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Placement {
    /// The cell under the pointer.
    pub at: IVec2,
    pub world_size: IVec2,
    /// The size of the brush, as `tools.brush_extent` gives it.
    pub extent: u32,
    pub material: MaterialId,
    /// The share of cells that the brush fills.
    pub density: f32,
    /// The velocity that was last dragged out, in cells a tick.
    pub velocity: Vec2,
}

/// One placed device. It never changes: a moved or turned device is a new one.
pub(crate) trait Device: Any + Debug + Send + Sync {
    fn kind(&self) -> &'static DeviceKind;

    /// The rectangle of cells that it covers, which includes its lower and left edges only.
    fn area(&self) -> IRect;

    fn look(&self) -> DeviceLook;

    /// Its entry in a scene file.
    fn to_toml(&self, materials: &Materials) -> String;

    /// What is left of it in a world of this size, or `None` if it could not act there.
    fn within(&self, world_size: IVec2) -> Option<Arc<dyn Device>>;

    /// The same device after a shift, a quarter turn or a mirroring, in cells.
    fn moved(&self, motion: Affine2) -> Arc<dyn Device>;

    /// The same device with another velocity, or `None` if this kind has no velocity.
    fn aimed(&self, _velocity: Vec2) -> Option<Arc<dyn Device>> {
        None
    }

    /// The material that it puts into the world, if any.
    fn material(&self) -> Option<MaterialId> {
        None
    }

    /// The same device with another material, or `None` if this kind has no material.
    fn with_material(&self, _material: MaterialId) -> Option<Arc<dyn Device>> {
        None
    }

    /// The last tick in which it acts, unless it acts for ever.
    fn last_tick(&self) -> Option<u64> {
        None
    }
}

/// How a device is drawn.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum DeviceLook {
    /// A frame round its area, with chevrons that run at a velocity. It is part of the picture of
    /// the world, so the eraser removes it too.
    Housing { velocity: Vec2 },
    /// A dot in a material's colour, which shows only while the device's own tool is in hand.
    Dot { material: MaterialId },
}

impl dyn Device {
    /// The cell in the middle of its area, which decides whether a selection holds it.
    pub(crate) fn centre(&self) -> IVec2 {
        self.area().min + self.area().size() / 2
    }

    pub(crate) fn shifted(&self, by: IVec2) -> Arc<dyn Device> {
        self.moved(Affine2::from_translation(by.as_vec2()))
    }
}

/// The devices of a scene or, as a resource, of the running world.
#[derive(Resource, Clone, Debug, Default, Deref, DerefMut)]
pub(crate) struct Devices(pub Vec<Arc<dyn Device>>);

impl FromIterator<Arc<dyn Device>> for Devices {
    fn from_iter<I: IntoIterator<Item = Arc<dyn Device>>>(devices: I) -> Self {
        Self(devices.into_iter().collect())
    }
}

impl Devices {
    /// The devices of one type, in the order in which they were placed.
    pub(crate) fn of<D: Device>(&self) -> impl Iterator<Item = &D> {
        self.iter().filter_map(|device| (&**device as &dyn Any).downcast_ref())
    }

    /// The devices as they are in a world of this size: clipped, and without those that lie
    /// outside.
    pub(crate) fn within(&self, world_size: IVec2) -> Self {
        self.iter().filter_map(|device| device.within(world_size)).collect()
    }

    /// The kind of the first device that does nothing without `fluid.enabled`, if there is one.
    pub(crate) fn needing_fluid(&self) -> Option<&'static DeviceKind> {
        self.iter().map(|device| device.kind()).find(|kind| kind.needs_fluid)
    }

    /// Their entries in a scene file, kind by kind.
    pub(super) fn to_toml(&self, materials: &Materials) -> String {
        let of_kind = |kind: &'static DeviceKind| {
            self.iter().filter(move |device| device.kind().key == kind.key)
        };
        KINDS.into_iter().flat_map(of_kind).map(|device| device.to_toml(materials)).collect()
    }
}

/// Reads an entry of one of the devices' lists. As with paint, a part that lies outside the world
/// is left out.
pub(super) fn read(entry: &Node, scene: &mut Scene) -> Result<(), SceneError> {
    for kind in KINDS.into_iter().filter(|kind| kind.key == entry.key) {
        let device = (kind.read)(entry, scene)?;
        let size = scene.settings.region().cells;
        let inside = device.within(size);
        if inside.is_none() {
            let message = format!(
                "this `{}` has no cell inside the world, which is {} by {}",
                kind.key, size.x, size.y
            );
            scene.note_ignored(entry, Severity::Error, message);
        }
        // A save that holds a device outside its world still opens, and keeps that device.
        scene.devices.push(inside.unwrap_or(device));
    }
    Ok(())
}
