//! The form for a new world: blank, or a landscape from a seed.

use bevy::prelude::*;
use bevy_egui::egui::{self, Context, DragValue, RichText, TextureHandle, TextureOptions, Ui};

use super::picker::framed_picture;
use super::size_form::size_fields;
use crate::Simulation;
use crate::scene::{BuiltIn, Scene, SceneError};
use crate::text::phrase;
use crate::ui::session::OpenScene;
use crate::ui::shell::{Dialog, Localise, Named, accept_or_cancel, icon, modal, report, theme};
use crate::ui::storage::{Files, Queue, Storage};
use crate::view::look::Painter;

/// The built-in scene of each kind of new world, and the id of its name.
const KINDS: [(&str, &str); 5] = [
    ("empty", "form-blank"),
    ("new-coast", "form-coast"),
    ("new-caves", "form-caves"),
    ("new-river", "form-river"),
    ("new-volcano", "form-volcano"),
];
/// Seeds are kept short enough to be said aloud.
const MAX_SEED: u32 = 99_999;
/// In a narrower or lower world, a landscape's pools have no room for fish.
const LEAST_LANDSCAPE_SIDE: u32 = 64;
/// The longer side of the preview, in pixels.
const PREVIEW_SIDE: u32 = 480;

#[derive(Clone, Copy, PartialEq)]
pub(super) struct NewWorld {
    scene: &'static str,
    seed: u32,
    size: UVec2,
}

/// The picture of the choice that was painted last, and whether another is being painted.
#[derive(Resource, Default)]
struct Preview {
    shown: Option<(NewWorld, TextureHandle)>,
    is_painting: bool,
}

impl NewWorld {
    pub(super) fn new(size: UVec2) -> Self {
        Self { scene: KINDS[0].0, seed: 1, size }
    }

    /// The same as `shoal run SCENE --seed SEED` with the world's size set.
    fn read(self) -> Result<Scene, SceneError> {
        let mut scene = BuiltIn::named(self.scene)?.read()?;
        if self.has_landscape() {
            scene.choose_seed(self.seed.into());
        }
        Ok(scene.with_settings(scene.settings.with_size(self.size)))
    }

    fn has_landscape(self) -> bool {
        self.scene != KINDS[0].0
    }

    fn form(&mut self, ui: &mut Ui, world: &mut World) {
        let room = ui.content_rect().size() - egui::vec2(50.0, 250.0);
        let width = room.x.min(420.0);
        ui.set_width(width);
        ui.heading(ui.say("form-new"));
        ui.horizontal_wrapped(|ui| {
            for (scene, name) in KINDS {
                ui.selectable_value(&mut self.scene, scene, ui.say(name));
            }
        });
        let height = (width * 9.0 / 16.0).min(room.y).max(40.0);
        let (frame, response) =
            ui.allocate_exact_size(egui::vec2(width, height), egui::Sense::hover());
        framed_picture(ui, frame, self.preview(ui.ctx(), world).as_ref(), false, &response);
        ui.add_enabled_ui(self.has_landscape(), |ui| ui.horizontal(|ui| self.seed_field(ui)));
        size_fields(ui, &mut self.size);
        let has_room = !self.has_landscape() || self.size.min_element() >= LEAST_LANDSCAPE_SIDE;
        ui.label(if has_room {
            theme::hint(ui.say("form-kept"))
        } else {
            let text = ui.say(phrase("form-too-small").with("side", LEAST_LANDSCAPE_SIDE));
            RichText::new(text).color(theme::WARNING)
        });
        if accept_or_cancel(ui, "form-create", has_room)
            && let Some(scene) = report("failure-open", self.read(), world)
        {
            world.trigger(OpenScene(scene.into()));
        }
    }

    fn seed_field(&mut self, ui: &mut Ui) {
        ui.label(ui.say("form-seed"));
        ui.add(DragValue::new(&mut self.seed).range(0..=MAX_SEED)).named("form-seed");
        if ui.button((icon::SHUFFLE, ui.say("form-another"))).clicked() {
            // The moment of the click is as good as dice.
            let moment = (ui.input(|input| input.time) * 1e6) as u64;
            self.seed = (self.seed + 1 + (moment % u64::from(MAX_SEED)) as u32) % (MAX_SEED + 1);
        }
    }

    /// The latest picture. It starts painting this choice, unless that or another is under way.
    fn preview(self, context: &Context, world: &mut World) -> Option<TextureHandle> {
        let storage = world.resource::<Storage>().clone();
        let mut preview = world.get_resource_or_init::<Preview>();
        if !preview.is_painting && preview.shown.as_ref().is_none_or(|(shown, _)| *shown != self) {
            preview.is_painting = true;
            // A landscape looks the same at any size, so a large one is painted from a small copy.
            let size = (self.size * PREVIEW_SIDE / self.size.max_element().max(PREVIEW_SIDE))
                .max(UVec2::ONE);
            let paint = move |_: &dyn Files| {
                let simulation = Simulation::new(&Self { size, ..self }.read().ok()?);
                Some(theme::colour_image(
                    &Painter::default().picture(&simulation.world, PREVIEW_SIDE),
                ))
            };
            let context = context.clone();
            storage.spawn(Queue::Compute, paint, move |image, world| {
                let Some(image) = image else { return };
                let picture = context.load_texture("new world", image, TextureOptions::LINEAR);
                world.insert_resource(Preview { shown: Some((self, picture)), is_painting: false });
            });
        }
        preview.shown.as_ref().map(|(_, picture)| picture.clone())
    }
}

impl Dialog for NewWorld {
    fn show(&mut self, context: &Context, world: &mut World) -> bool {
        modal(context, |ui| self.form(ui, world))
    }
}
