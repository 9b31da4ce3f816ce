//! Shows a scene's parameters as sliders above the world. Moving one starts the scene again.

use std::path::Path;
use std::sync::Arc;

use bevy::prelude::*;
use bevy_egui::egui::{Panel, Slider, SliderClamping};

use super::lessons;
use super::probes::EarlierRuns;
use crate::edit::LoadedScene;
use crate::scene::{Scene, SceneError};
use crate::ui::playback::Requests;
use crate::ui::session::{OpenScene, PlayerSettings};
use crate::ui::shell::{Localise, RootUi, report, theme};
use crate::ui::storage::{Files, Queue, Storage};

/// The name and the value of each parameter of a scene.
pub(super) fn values_of(scene: &Scene) -> Vec<(String, f64)> {
    let all = scene.parameters.iter().flat_map(|parameters| &parameters.list);
    all.map(|parameter| (parameter.name.clone(), parameter.value)).collect()
}

/// `dragged` is the index and the value of the slider that is being dragged. The scene starts again
/// only when that is let go.
pub(super) fn show_bar(
    mut root: ResMut<RootUi>,
    scene: Res<LoadedScene>,
    settings: Res<PlayerSettings>,
    storage: Res<Storage>,
    mut dragged: Local<Option<(usize, f64)>>,
) {
    let Some(parameters) = &scene.0.parameters else { return };
    Panel::top("parameters").frame(theme::panel_frame()).resizable(false).show(&mut root, |ui| {
        ui.horizontal_wrapped(|ui| {
            for (nth, parameter) in parameters.list.iter().enumerate() {
                let draft = dragged.take_if(|(own, _)| *own == nth);
                let mut value = draft.map_or(parameter.value, |(_, value)| value);
                let slider = Slider::new(&mut value, parameter.range.clone())
                    .clamping(SliderClamping::Edits)
                    .step_by(parameter.step)
                    .update_while_editing(false)
                    .text(ui.translate(&parameter.name));
                let slider = if parameter.step == 1.0 { slider.max_decimals(0) } else { slider };
                // A slider's parts do not wrap by themselves.
                if nth > 0 && ui.available_size_before_wrap().x < ui.spacing().slider_width + 130.0
                {
                    ui.end_row();
                }
                let response = ui.add(slider).on_hover_text(ui.say("parameter-help"));
                if response.is_pointer_button_down_on() || response.dragged() {
                    *dragged = Some((nth, value));
                } else if value != parameter.value {
                    start_again(&storage, &scene.0, (parameter.name.clone(), value), &settings);
                }
                ui.add_space(12.0);
            }
        });
    });
}

fn start_again(
    storage: &Storage,
    scene: &Arc<Scene>,
    (name, value): (String, f64),
    settings: &PlayerSettings,
) {
    let before = scene.clone();
    let settings = settings.chosen;
    let read = move |files: &dyn Files| {
        let read_named = |path: &Path, max_megabytes: u64| {
            files.read(path, max_megabytes).map_err(|error| SceneError::new(error.to_string()))
        };
        before.with_parameter(&read_named, (&name, value), settings)
    };
    storage.spawn(Queue::Read, read, |scene, world| {
        let Some(mut scene) = report("failure-open", scene, world) else { return };
        let loaded = &world.resource::<LoadedScene>().0;
        // The player may have opened another scene meanwhile.
        if loaded.name != scene.name {
            return;
        }
        scene.devices = scene.devices.with_instruments_of(world.resource(), &scene);
        (scene.description, scene.hint) = (loaded.description.clone(), loaded.hint.clone());
        let earlier = world.resource::<EarlierRuns>().with_present(values_of(loaded), world);
        let scene = Arc::new(scene);
        lessons::go_on_in(&scene, world);
        world.trigger(OpenScene(scene));
        world.resource_mut::<Requests>().open_as_step();
        world.insert_resource(earlier);
    });
}
