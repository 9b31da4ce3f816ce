//! The scene picker's thumbnails. Each built-in scene is read, run for a few ticks and painted, all
//! in the background.

use std::num::NonZeroUsize;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{ColorImage, Context, TextureHandle, TextureOptions};

use crate::scene::{BUILT_IN, BuiltIn, Scene, Settings};
use crate::ui::shell::theme;
use crate::ui::storage::{Files, Queue, Storage};
use crate::view::look::Painter;
use crate::{IN_BROWSER, Simulation};

/// The length of a thumbnail's longer side, in pixels.
const LONGEST_SIDE: u32 = 352;
/// How many ticks a scene runs before it is painted. A web page runs fewer, because its jobs share
/// one thread with the game.
const TICKS: usize = if IN_BROWSER { 40 } else { 120 };
/// A world of more cells than this gets fewer ticks, so that the picker does not wait for it.
const LARGE_WORLD_CELLS: u32 = 300_000;
const LARGE_WORLD_TICKS: usize = 45;
/// The most fish that a thumbnail simulates. More would not show in so small a picture.
const MAX_FISH: u32 = 100_000;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Previews>();
}

/// A preview for each built-in scene. The list is empty until the picker is first opened.
#[derive(Resource, Default)]
pub(crate) struct Previews(pub Vec<Preview>);

pub(crate) struct Preview {
    pub built_in: BuiltIn,
    pub scene: Option<Arc<Scene>>,
    pub picture: Option<TextureHandle>,
}

impl Previews {
    /// Starts reading and painting the scenes, unless that has been started already.
    pub(super) fn start(&mut self, storage: &Storage, context: &Context) {
        if !self.0.is_empty() {
            return;
        }
        for (index, &built_in) in BUILT_IN.iter().enumerate() {
            self.0.push(Preview { built_in, scene: None, picture: None });
            let context = context.clone();
            let then = move |scene: Result<Scene, _>, world: &mut World| {
                // The error is dropped here. It is shown if the player clicks the scene's card.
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

/// Paints the scenes from `index` on, one at a time, so that those at the top come first.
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

/// Returns a job for `Storage::spawn_sliced`. Each call runs one tick, and the last one paints.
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
