//! The scene picker, with a picture of each scene as it looks once it is under way.

use std::num::NonZeroUsize;
use std::sync::Arc;

use bevy::tasks::futures::check_ready;
use bevy::tasks::{AsyncComputeTaskPool, Task, TaskPool};
use bevy_egui::egui::{
    self, Align2, Color32, ColorImage, Popup, Rect, Sense, TextureHandle, TextureOptions, Ui, vec2,
};
use egui_phosphor::regular as icon;

use super::{Controls, theme};
use crate::scene::{BUILT_IN, Scene};
use crate::{Simulation, export};

const PICTURE: egui::Vec2 = vec2(176.0, 99.0);
const TICKS_BEFORE_PICTURE: usize = 300;
/// A world of more cells than this is pictured sooner, so that the menu does not wait for it.
const LARGE_WORLD: (u32, usize) = (300_000, 45);

/// The built-in scenes and their pictures, which are made in the background on first use.
#[derive(Default)]
pub(super) struct Previews(Vec<Preview>);

struct Preview {
    scene: Arc<Scene>,
    developing: Option<Task<ColorImage>>,
    picture: Option<TextureHandle>,
}

impl Preview {
    fn new(scene: Scene) -> Self {
        let scene = Arc::new(scene);
        let subject = scene.clone();
        let task = AsyncComputeTaskPool::get_or_init(TaskPool::new)
            .spawn(async move { photograph(&subject) });
        Self { scene, developing: Some(task), picture: None }
    }

    fn picture(&mut self, ui: &Ui) -> Option<&TextureHandle> {
        if let Some(image) = self.developing.as_mut().and_then(check_ready) {
            self.developing = None;
            self.picture =
                Some(ui.ctx().load_texture(&self.scene.name, image, TextureOptions::LINEAR));
        }
        self.picture.as_ref()
    }
}

fn photograph(scene: &Scene) -> ColorImage {
    let mut simulation = Simulation::new(scene).with_threads(NonZeroUsize::MIN);
    let is_large = scene.settings.size().element_product() > LARGE_WORLD.0;
    (0..if is_large { LARGE_WORLD.1 } else { TICKS_BEFORE_PICTURE })
        .for_each(|_| simulation.tick());
    let picture = export::picture(&simulation.world);
    theme::colour_image(&picture.resized(picture.size_within(2 * PICTURE.x as u32)))
}

pub(super) fn show(ui: &mut Ui, controls: &mut Controls) {
    let name = controls.title();
    let button = egui::Button::new(name).right_text(icon::CARET_DOWN).truncate();
    let button =
        ui.add_sized([112.0, ui.spacing().interact_size.y], button).on_hover_text("Open a scene");
    let columns =
        ((ui.ctx().content_rect().width() - 40.0) / (PICTURE.x + 8.0)).clamp(1.0, 4.0) as usize;
    let chosen = Popup::menu(&button).show(|ui| {
        let previews = &mut controls.previews.0;
        if previews.is_empty() {
            previews
                .extend(BUILT_IN.iter().filter_map(|scene| scene.read().ok()).map(Preview::new));
        }
        let mut chosen = None;
        egui::ScrollArea::vertical()
            .min_scrolled_height(ui.ctx().content_rect().height() - 80.0)
            .show(ui, |ui| {
                for row in previews.chunks_mut(columns) {
                    ui.horizontal(|ui| {
                        for preview in row {
                            if card(ui, preview, preview.scene.name == controls.scene.name)
                                .clicked()
                            {
                                chosen = Some(preview.scene.clone());
                            }
                        }
                    });
                }
            });
        chosen
    });
    if let Some(scene) = chosen.and_then(|menu| menu.inner) {
        controls.open(scene);
    }
}

fn card(ui: &mut Ui, preview: &mut Preview, is_open: bool) -> egui::Response {
    let (rect, response) = ui.allocate_exact_size(PICTURE + vec2(0.0, 24.0), Sense::click());
    let (frame, painter) = (Rect::from_min_size(rect.min, PICTURE), ui.painter());
    painter.rect_filled(frame, 3.0, ui.visuals().extreme_bg_color);
    match preview.picture(ui) {
        Some(picture) => {
            let size = picture.size_vec2() * (PICTURE / picture.size_vec2()).min_elem();
            egui::Image::new(picture)
                .corner_radius(3)
                .paint_at(ui, Rect::from_center_size(frame.center(), size));
        }
        None => egui::Spinner::new()
            .paint_at(ui, Rect::from_center_size(frame.center(), vec2(20.0, 20.0))),
    }
    let colour = if is_open { theme::ACCENT } else { ui.visuals().text_color() };
    let border = if is_open || response.hovered() { colour } else { Color32::from_gray(60) };
    painter.rect_stroke(frame, 3.0, (1.5, border), egui::StrokeKind::Inside);
    painter.text(
        frame.left_bottom() + vec2(2.0, 3.0),
        Align2::LEFT_TOP,
        &preview.scene.name,
        theme::BODY,
        colour,
    );
    response.widget_info(|| {
        egui::WidgetInfo::labeled(
            egui::WidgetType::Button,
            true,
            format!("Open {}", preview.scene.name),
        )
    });
    response.on_hover_text(&preview.scene.description)
}
