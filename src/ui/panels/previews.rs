//! Reads the built-in scenes in the background, and pictures each once it is under way.

use std::num::NonZeroUsize;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{ColorImage, Context, TextureHandle, TextureOptions};

use crate::scene::{BUILT_IN, BuiltIn, Scene, Settings};
use crate::ui::shell::theme;
use crate::ui::storage::{Files, Queue, Storage};
use crate::view::look::Painter;
use crate::{IN_BROWSER, Simulation};

/// In pixels.
const LONGEST_SIDE: u32 = 352;
/// A page works them out on the thread that also plays.
const TICKS: usize = if IN_BROWSER { 40 } else { 120 };
/// A world of more cells than this gets fewer ticks, so that the picker does not wait for it.
const LARGE_WORLD_CELLS: u32 = 300_000;
const LARGE_WORLD_TICKS: usize = 45;
/// More would not show in so small a picture.
const MAX_FISH: u32 = 100_000;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Previews>();
}

/// One for each built-in scene, from the time that the picker is first opened.
#[derive(Resource, Default)]
pub(crate) struct Previews(pub Vec<Preview>);

pub(crate) struct Preview {
    pub built_in: BuiltIn,
    pub scene: Option<Arc<Scene>>,
    pub picture: Option<TextureHandle>,
}

impl Previews {
    /// Starts the jobs, unless that has been done.
    pub(super) fn start(&mut self, storage: &Storage, context: &Context) {
        if !self.0.is_empty() {
            return;
        }
        for (index, &built_in) in BUILT_IN.iter().enumerate() {
            self.0.push(Preview { built_in, scene: None, picture: None });
            let context = context.clone();
            let then = move |scene: Result<Scene, _>, world: &mut World| {
                // A scene that cannot be read says why when it is clicked.
                let previews = &mut world.resource_mut::<Previews>().into_inner().0;
                previews[index].scene = scene.ok().map(Arc::new);
                if previews.iter().all(|preview| preview.scene.is_some()) {
                    picture_from(0, context, world);
                }
            };
            storage.spawn(Queue::Compute, move |_| built_in.read(), then);
        }
    }
}

/// One at a time, so that those at the top of the picker come first.
fn picture_from(index: usize, context: Context, world: &mut World) {
    let preview = world.resource::<Previews>().0.get(index);
    let Some(scene) = preview.and_then(|preview| preview.scene.clone()) else { return };
    let show = move |image: ColorImage, world: &mut World| {
        let texture = context.load_texture(BUILT_IN[index].name, image, TextureOptions::LINEAR);
        world.resource_mut::<Previews>().0[index].picture = Some(texture);
        picture_from(index + 1, context, world);
    };
    world.resource::<Storage>().spawn_sliced(Queue::Compute, picture_job(scene), show);
}

/// Each slice runs one tick, and the last takes the picture.
fn picture_job(scene: Arc<Scene>) -> impl FnMut(&dyn Files) -> Option<ColorImage> {
    let is_large = scene.settings.size().element_product() > LARGE_WORLD_CELLS;
    let mut ticks_left =
        if is_large { LARGE_WORLD_TICKS } else { TICKS.max(scene.settings.view.run_up as usize) };
    let mut simulation = None;
    move |_| {
        let start = || {
            let fish_count = scene.settings.fish_count.min(MAX_FISH);
            let scene = scene.with_settings(Settings { fish_count, ..scene.settings });
            Simulation::new(&scene).with_threads(NonZeroUsize::MIN)
        };
        let simulation = simulation.get_or_insert_with(start);
        if ticks_left > 0 {
            ticks_left -= 1;
            simulation.tick();
            return None;
        }
        Some(theme::colour_image(&Painter::default().picture(&simulation.world, LONGEST_SIDE)))
    }
}
