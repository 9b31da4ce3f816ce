//! The panel in which a player copies and changes materials and species.
//!
//! The forms change a draft. Each change that makes sense goes to the running world at once, each
//! letter of a name too, so nothing is waiting when the panel closes or the world is saved. A part
//! that makes no sense stays in the draft, with its explanation beside it.

mod draft;
mod material;
mod reaction;
mod rows;
mod species;
mod widgets;
mod wishes;

use bevy::prelude::*;
use bevy_egui::egui::{ScrollArea, Ui};

use super::files::{Browse, FileChosen, FilePurpose};
use super::input::Action;
use super::session::PlayerSettings;
use super::shell::{Localise, Notices, theme};
use super::tools::{Palette, ToolInfo};
use crate::edit::{Edit, LoadedScene};
use crate::sand::MaterialId;
use crate::scene::{EntryError, Part, Tool};
use crate::ui::playback::{Requests, WorldReplaced};
use crate::ui::shell::{ShowFocus, icon};
use draft::Draft;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Editor>()
        .add_observer(|_: On<WorldReplaced>, mut editor: ResMut<Editor>| *editor = default())
        .add_observer(
            |action: On<Action>, mut editor: ResMut<Editor>, mut notices: ResMut<Notices>| {
                if matches!(*action, Action::Toggle(_)) {
                    editor.drop_draft(&mut notices);
                }
            },
        )
        .add_observer(|chosen: On<FileChosen>, mut notices: ResMut<Notices>| {
            if chosen.purpose == FilePurpose::ExportScene {
                notices.add_warning("editor-export-leaves");
            }
        });
}

#[derive(Resource, Default)]
pub(crate) struct Editor {
    draft: Option<Draft>,
    error: Option<EntryError>,
    /// The entry's name before the player began to type. It is in force while the typed one cannot
    /// be, so that "water", which is taken, does not leave the entry called "wate".
    old_name: String,
    /// Whether a slider is being dragged or a name typed, all of which is one step to undo.
    is_adjusting: bool,
}

impl Editor {
    /// Forgets the draft, and tells the player if a part of it was never applied.
    fn drop_draft(&mut self, notices: &mut Notices) {
        if let Some(error) = std::mem::take(self).error {
            notices.tell(match error.part {
                Part::Name => "editor-name-dropped",
                Part::Phase => "editor-phase-dropped",
                Part::Reaction(_) => "editor-reaction-dropped",
            });
        }
    }
}

pub(crate) fn show(
    InMut(ui): InMut<Ui>,
    scene: Res<LoadedScene>,
    palette: Res<Palette>,
    settings: Res<PlayerSettings>,
    mut editor: ResMut<Editor>,
    mut requests: ResMut<Requests>,
    mut notices: ResMut<Notices>,
    mut commands: Commands,
) {
    let scene = &scene.0;
    let chosen = Draft::of_choice(scene, &palette, settings.tools.selected);
    if editor.draft.as_ref().is_some_and(|draft| !draft.is_same_entry(&chosen)) {
        editor.drop_draft(&mut notices);
    }
    let was_typing = ui.ctx().text_edit_focused();
    if !was_typing || editor.draft.is_none() {
        editor.old_name = chosen.name().into();
    }
    let before = editor.draft.take().unwrap_or(chosen);
    let mut draft = before.clone();

    if let Draft::Material(MaterialId::EMPTY, _) = draft {
        ui.label(ui.say("editor-choose"));
        return;
    }
    ui.horizontal_wrapped(|ui| {
        if ui.button((icon::COPY, ui.say("editor-copy"))).clicked() {
            let source = draft.clone();
            requests.follow_up(move |world| copy(world, &source));
        }
        if ui.button(ui.say("editor-export")).clicked() {
            commands.trigger(Browse(FilePurpose::ExportScene));
        }
    });
    ui.label(match editor.error {
        None => theme::hint(ui.say("editor-intro")),
        Some(_) => theme::hint(ui.say("editor-waiting")).color(theme::WARNING),
    });
    ui.separator();
    let error = editor.error.as_ref();
    ScrollArea::vertical().auto_shrink(false).show_with_focus(ui, |ui| match &mut draft {
        Draft::Material(id, entry) => {
            ui.push_id(id.index(), |ui| material::form(ui, entry, &scene.materials, error));
        }
        Draft::Species(_, entry) => species::form(ui, entry, &scene.materials, &settings, error),
    });

    // A press of the pointer starts a new undo step, even if it only leaves a text field.
    editor.is_adjusting &= !ui.input(|input| input.pointer.any_pressed());
    if draft != before {
        let (edited, error) = draft.apply(scene, &editor.old_name);
        editor.error = error;
        if let Some(edited) = edited {
            if !std::mem::replace(&mut editor.is_adjusting, true) {
                requests.checkpoint();
            }
            requests.amend(Edit::Redefine(edited.into()));
        }
    }
    editor.is_adjusting &= ui.ctx().text_edit_focused() || ui.input(|it| it.pointer.any_down());
    editor.draft = Some(draft);
}

/// Adds a copy of an entry, and chooses it in the palette with a tool that can place it.
fn copy(world: &mut World, source: &Draft) {
    let scene = world.resource::<LoadedScene>().0.clone();
    let mut palette = *world.resource::<Palette>();
    let copied = match *source {
        Draft::Material(id, _) => scene.with_copy_of_material(id).map(|(scene, copy)| {
            palette.material = copy;
            scene
        }),
        Draft::Species(id, _) => scene.with_copy_of_species(id).map(|(scene, copy)| {
            palette.species = Some(copy);
            scene
        }),
    };
    match copied {
        Ok(scene) => {
            world.resource_mut::<Requests>().edit(Edit::Redefine(scene.into()));
            crate::ui::playback::apply_requests(world);
            world.insert_resource(palette);
            let tool = &mut world.resource_mut::<PlayerSettings>().into_inner().tools.selected;
            if *tool != Tool::AddFish && !ToolInfo::of(*tool).lays_material() {
                *tool = Tool::Spray;
            }
        }
        Err(error) => world.resource_mut::<Notices>().tell(error.cause),
    }
}
