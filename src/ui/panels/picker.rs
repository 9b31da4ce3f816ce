//! The scene picker: a card for each built-in scene, sorted by what it is for.

use bevy::prelude::{Commands, InMut, Res, ResMut};
use bevy_egui::egui::text::LayoutJob;
use bevy_egui::egui::{
    self, Align, Align2, Button, Color32, FontId, Popup, PopupCloseBehavior, Rect, Response,
    RichText, ScrollArea, Sense, Spinner, StrokeKind, TextureHandle, Ui, WidgetInfo, WidgetType,
    vec2,
};

use super::previews::{Preview, Previews};
use crate::edit::{History, LoadedScene};
use crate::scene::{Scene, Shelf};
use crate::text::phrase;
use crate::ui::files::{CurrentFile, WorldName};
use crate::ui::session::{Baseline, OpenBuiltIn, OpenScene, Solved};
use crate::ui::shell::{Localise, ShowFocus, icon, theme};
use crate::ui::storage::Storage;

const LEAST_CARD_WIDTH: f32 = 160.0;
const MAX_COLUMNS: f32 = 5.0;
const WIDEST: f32 = 1040.0;
const GAP: f32 = 10.0;
/// The height of a card's text: the scene's name, and four lines on what to try.
const TEXT_HEIGHT: f32 = 78.0;

const SHELVES: [(Shelf, &str); 5] = [
    (Shelf::Play, "picker-play"),
    (Shelf::Build, "picker-build"),
    (Shelf::Challenge, "picker-challenges"),
    (Shelf::Learn, "picker-learn"),
    (Shelf::Measure, "picker-measure"),
];

pub(super) fn show(
    InMut(ui): InMut<Ui>,
    scene: Res<LoadedScene>,
    file: Res<CurrentFile>,
    name: WorldName,
    baseline: Res<Baseline>,
    history: Res<History>,
    storage: Res<Storage>,
    solved: Res<Solved>,
    mut previews: ResMut<Previews>,
    mut commands: Commands,
) {
    let is_unsaved = file.0.is_some() && baseline.has_unsaved_changes(&history);
    let mark = if is_unsaved { "• " } else { "" };
    let title = format!("{mark}{}", name.in_language(ui.language()));
    let button = Button::new(title).right_text(icon::CARET_DOWN).truncate();
    let width = {
        // In the narrowest windows it gives way to the five buttons on its right.
        let for_buttons = 5.0 * (ui.spacing().interact_size.y.max(28.0) + 5.0) + 4.0;
        (ui.available_width() - for_buttons).clamp(40.0, 122.0)
    };
    let button = ui.add_sized([width, ui.spacing().interact_size.y.max(26.0)], button);
    let window = ui.content_rect();
    let width = (window.width() - 30.0).min(WIDEST);
    let columns = (width / (LEAST_CARD_WIDTH + GAP)).floor().clamp(1.0, MAX_COLUMNS);
    let card_width = (width + GAP) / columns - GAP;
    let mut show_card = |ui: &mut Ui, preview: &Preview| {
        let name = preview.built_in.name;
        if card(ui, card_width, preview, name == scene.0.name, solved.0.contains(name)).clicked() {
            open(preview, &mut commands);
            ui.close();
        }
    };
    Popup::menu(&button).close_behavior(PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        previews.start(&storage, ui.ctx());
        let wanted = shelf_buttons(ui, width);
        let height = window.bottom() - ui.cursor().top() - 8.0;
        ScrollArea::vertical().min_scrolled_height(height).max_height(height).show_with_focus(
            ui,
            |ui| {
                ui.spacing_mut().item_spacing.x = GAP;
                for (shelf, title) in SHELVES {
                    let heading =
                        ui.label(RichText::new(ui.say(title)).size(17.0).color(theme::ACCENT));
                    if wanted == Some(shelf) {
                        heading.scroll_to_me(Some(Align::TOP));
                    }
                    let on_shelf: Vec<_> =
                        previews.0.iter().filter(|it| it.built_in.shelf == shelf).collect();
                    for row in on_shelf.chunks(columns as usize) {
                        ui.horizontal(|ui| row.iter().for_each(|preview| show_card(ui, preview)));
                    }
                }
            },
        );
    });
}

/// A button for each shelf, since the first alone fills the window. Returns the one that was pressed.
fn shelf_buttons(ui: &mut Ui, width: f32) -> Option<Shelf> {
    let mut pressed = None;
    ui.set_width(width);
    ui.horizontal_wrapped(|ui| {
        for (shelf, title) in SHELVES {
            let button = Button::new(ui.say(title)).fill(ui.visuals().faint_bg_color);
            if ui.add(button).clicked() {
                pressed = Some(shelf);
            }
        }
    });
    pressed
}

fn open(preview: &Preview, commands: &mut Commands) {
    match &preview.scene {
        // Scenes are told apart by identity. A copy is opened, so that this world is not confused
        // with one that was opened from the same card earlier.
        Some(scene) => commands.trigger(OpenScene(Scene::clone(scene).into())),
        None => commands.trigger(OpenBuiltIn(preview.built_in)),
    }
}

fn card(ui: &mut Ui, width: f32, preview: &Preview, is_open: bool, is_solved: bool) -> Response {
    let name = ui.translate(preview.built_in.name);
    let room = vec2(width, width * 9.0 / 16.0);
    let (rect, response) = ui.allocate_exact_size(room + vec2(0.0, TEXT_HEIGHT), Sense::click());
    let label =
        ui.say(phrase(if is_solved { "picker-solved" } else { "picker-open" }).with("name", &name));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));

    let frame = Rect::from_min_size(rect.min, room);
    framed_picture(ui, frame, preview.picture.as_ref(), is_open, &response);
    let painter = ui.painter();
    if is_solved {
        let middle = frame.right_top() + vec2(-17.0, 17.0);
        painter.circle_filled(middle, 13.0, theme::SUCCESS);
        painter.text(
            middle,
            Align2::CENTER_CENTER,
            icon::TROPHY,
            FontId::proportional(17.0),
            Color32::BLACK,
        );
    }
    let colour = if is_open { theme::ACCENT } else { ui.visuals().text_color() };
    let title = painter.text(
        frame.left_bottom() + vec2(1.0, 3.0),
        Align2::LEFT_TOP,
        name,
        theme::BODY,
        colour,
    );
    if let Some(scene) = &preview.scene {
        let quiet = ui.visuals().weak_text_color();
        let mut job = LayoutJob::simple(
            ui.translate(scene.what_to_try()),
            FontId::proportional(11.0),
            quiet,
            width,
        );
        job.wrap.max_rows = 4;
        painter.galley(title.left_bottom() + vec2(0.0, 1.0), painter.layout_job(job), quiet);
    }
    response
}

/// Paints a world's picture in the frame of its card, or a spinner until there is one.
pub(super) fn framed_picture(
    ui: &Ui,
    frame: Rect,
    picture: Option<&TextureHandle>,
    is_open: bool,
    card: &Response,
) {
    let centred = |size| Rect::from_center_size(frame.center(), size);
    ui.painter().rect_filled(frame, 3.0, ui.visuals().extreme_bg_color);
    match picture {
        Some(picture) => {
            let size = picture.size_vec2() * (frame.size() / picture.size_vec2()).min_elem();
            egui::Image::new(picture).corner_radius(3).paint_at(ui, centred(size));
        }
        None => Spinner::new().paint_at(ui, centred(vec2(20.0, 20.0))),
    }
    let border = if is_open {
        theme::ACCENT
    } else if card.hovered() || card.has_focus() {
        ui.visuals().text_color()
    } else {
        Color32::from_gray(60)
    };
    ui.painter().rect_stroke(frame, 3.0, (1.5, border), StrokeKind::Inside);
}
