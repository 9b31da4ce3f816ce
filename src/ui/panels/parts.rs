//! The choices of the Circuit tool: wire and the parts, the values of the chosen part, and ready circuits.

use bevy::prelude::*;
use bevy_egui::egui::{self, Button, DragValue, Grid, RichText, Ui};

use super::{bar, tiles};
use crate::edit::{Clip, Edit, LoadedScene};
use crate::electricity::{Part, PartKey, PartKind};
use crate::scene::Scene;
use crate::scene::devices::{Devices, Placed};
use crate::ui::canvas::paint_marks;
use crate::ui::input::{Action, ActionButtons};
use crate::ui::playback::Requests;
use crate::ui::shell::{Appearance, Drawer, Localise, Named, icon, report, theme};
use crate::ui::tools::{Clipboard, PartChoice, change_part};
use crate::view::look::{Mark, symbol};

/// Wire, and each kind of part that the scene allows.
fn offered(scene: &Scene) -> impl Iterator<Item = Option<PartKind>> {
    let kinds =
        PartKind::ALL.into_iter().map(|(_, kind)| kind).filter(|&kind| scene.allows_part(kind));
    [None].into_iter().chain(kinds.map(Some))
}

fn name_of(kind: Option<PartKind>) -> String {
    format!("part-{}", kind.map_or("wire", PartKind::name))
}

fn tile(ui: &mut Ui, width: f32, kind: Option<PartKind>, choice: &mut PartChoice) {
    const SCALE: f32 = 1.6;
    let poles = [IVec2::new(-9, 0), IVec2::new(8, 0)];
    let marks = match kind {
        Some(kind) => symbol(&Part::new(kind, poles), default()),
        None => vec![Mark::Line {
            points: poles.map(|it| it.as_vec2() + 0.5).into(),
            width: 1.5,
            ink: ([224, 140, 72], 1.0),
        }],
    };
    // A coil lies above its part and a sensor's sign below it, so those move aside.
    let lift = kind
        .map_or(0.0, |kind| 3.0 * f32::from(kind.is_sensor()) - 4.5 * f32::from(kind.has_coil()));
    let response =
        tiles::tile(ui, width, &ui.say(name_of(kind)), choice.kind == kind, |painter, rect| {
            paint_marks(painter, &marks, SCALE, |at| {
                rect.center() + egui::vec2(at.x, -at.y - lift) * SCALE
            });
        });
    if response.on_hover_text(ui.say(name_of(kind) + "-help")).clicked() {
        *choice = PartChoice { kind, chosen: None };
    }
}

pub(super) fn on_bar(
    InMut(ui): InMut<Ui>,
    scene: Res<LoadedScene>,
    appearance: Res<Appearance>,
    mut choice: ResMut<PartChoice>,
    mut actions: ActionButtons,
) {
    let width = bar::tile_width(ui);
    for kind in bar::offered(offered(&scene.0), choice.kind) {
        tile(ui, width, kind, &mut choice);
    }
    let is_open = appearance.drawer == Some(Drawer::Tools);
    let more = tiles::icon(ui, width, icon::SQUARES_FOUR, "drawer-parts", is_open);
    actions.answer(more, Action::Toggle(Drawer::Tools));
}

pub(super) fn in_drawer(
    InMut(ui): InMut<Ui>,
    scene: Res<LoadedScene>,
    devices: Res<Devices>,
    mut choice: ResMut<PartChoice>,
    mut requests: ResMut<Requests>,
    mut commands: Commands,
) {
    let width = tiles::width_in_grid(ui, 68.0);
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        offered(&scene.0).for_each(|kind| tile(ui, width, kind, &mut choice));
    });
    // A challenge is played with the values that it gives.
    let is_free = scene.0.challenge.is_none();
    match choice.among(&devices).filter(|_| is_free) {
        Some((device, part)) => values(ui, device, *part, &mut requests),
        None => _ = ui.label(theme::hint(ui.say(name_of(choice.kind) + "-help"))),
    }
    if is_free {
        ui.separator();
        ui.label(RichText::new(ui.say("ready-circuits")).color(theme::ACCENT));
        ui.horizontal_wrapped(|ui| {
            for (name, toml) in Clip::READY {
                if ui.button(ui.say(format!("ready-{name}"))).clicked() {
                    commands.queue(|world: &mut World| take_up(toml, world));
                }
            }
        });
    }
}

fn take_up(toml: &str, world: &mut World) {
    if let Some(clip) = report("failure-stamp", Clip::of_scene_file(toml), world) {
        world.resource_mut::<Clipboard>().clip = Some(clip.into());
        world.trigger(Action::Paste);
    }
}

/// Shows a field for each number of a part, and buttons that turn it round or remove it.
fn values(ui: &mut Ui, device: &Placed, mut part: Part, requests: &mut Requests) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(ui.say(name_of(Some(part.kind)))).color(theme::ACCENT));
        if ui.add(Button::new((icon::FLIP_HORIZONTAL, ui.say("part-reverse")))).clicked() {
            part.poles.reverse();
            requests.checkpoint();
            change_part(device, part, requests);
        }
        if ui.add(Button::new((icon::TRASH, ui.say("button-delete")))).clicked() {
            requests.edit(Edit::RemoveDevice(device.clone()));
        }
    });
    Grid::new("part").show(ui, |ui| {
        for &(key, _) in part.kind.keys() {
            let label = ui.label(ui.say(format!("part-key-{}", key.name())));
            let response = if key == PartKey::Closed {
                let mut is_closed = part[key] > 0.0;
                let response = ui.checkbox(&mut is_closed, "").named("part-key-closed");
                part[key] = is_closed.into();
                response
            } else {
                let speed = (part[key].abs() / 100.0).max(0.01);
                let field = DragValue::new(&mut part[key]).range(key.limits()).speed(speed);
                ui.add(
                    field
                        .max_decimals(if key.is_whole() { 0 } else { 3 })
                        .update_while_editing(false),
                )
            };
            if response.drag_started() || (response.changed() && !response.dragged()) {
                requests.checkpoint();
            }
            if response.labelled_by(label.id).changed() && part[key].is_finite() {
                part[key] = if key.is_whole() { part[key].round() } else { part[key] };
                change_part(device, part, requests);
            }
            ui.end_row();
        }
    });
}
