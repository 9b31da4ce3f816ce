//! The window of My worlds: a card for each world on the shelf.

use bevy::prelude::{App, IntoScheduleConfigs, Local, Mut, Res, ResMut, World};
use bevy_egui::egui::{
    self, Align, Button, Color32, Context, Key, Label, Layout, Response, RichText, ScrollArea,
    Sense, TextEdit, Ui, UiBuilder, Vec2, WidgetInfo, WidgetType, vec2,
};
use indicatif::DecimalBytes;

use super::picker::framed_picture;
use crate::text::phrase;
use crate::ui::files::{
    Entry, MAX_NAME_LETTERS, Picture, Pictures, Shelf, ShelfName, ShelfRequest,
};
use crate::ui::shell::{
    Dialog, InterfacePass, Localise, OpenDialog, RootUi, Stage, icon, modal, theme,
};
use crate::ui::storage::Storage;

const LEAST_CARD_WIDTH: f32 = 156.0;
const MAX_COLUMNS: usize = 4;
const WIDEST: f32 = 840.0;
const GAP: f32 = 12.0;
/// The height of the line with a world's date, plus the gaps between the rows of a card.
const DATE_HEIGHT: f32 = 28.0;
/// The part of the screen that is kept for the window's frame and a margin round it.
const MARGIN: Vec2 = vec2(44.0, 60.0);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(InterfacePass, ask_for_room.in_set(Stage::Input));
}

/// Opens the window once when storage is full. Shoal never deletes a world to free space, so the
/// player has to choose which one goes.
fn ask_for_room(
    root: Res<RootUi>,
    shelf: Res<Shelf>,
    mut dialog: ResMut<OpenDialog>,
    mut has_asked: Local<bool>,
) {
    *has_asked &= shelf.is_out_of_room;
    let is_busy = dialog.is_open() || root.input(|input| input.pointer.any_down());
    if shelf.is_out_of_room && !*has_asked && !is_busy {
        dialog.open(MyWorlds::default());
        *has_asked = true;
    }
}

#[derive(Default)]
pub(super) struct MyWorlds {
    has_asked_for_list: bool,
    /// The world that the player is renaming or about to delete, if any.
    busy: Option<(Entry, Task)>,
}

enum Task {
    Renaming(String),
    Deleting,
}

impl Dialog for MyWorlds {
    fn show(&mut self, context: &Context, world: &mut World) -> bool {
        if !std::mem::replace(&mut self.has_asked_for_list, true) {
            world.resource_mut::<Shelf>().entries = None;
            world.trigger(ShelfRequest::List);
        }
        // Escape first cancels the renaming or deleting. Only a second press closes the window.
        if self.busy.is_some() && context.input_mut(|it| it.consume_key(it.modifiers, Key::Escape))
        {
            self.busy = None;
        }
        let mut requests = Vec::new();
        let is_open = modal(context, |ui| {
            world.resource_scope(|world, mut pictures: Mut<Pictures>| {
                self.contents(ui, world, &mut pictures, &mut requests);
            });
        });
        let opens_a_world = requests.iter().any(|it| matches!(it, ShelfRequest::Open(_)));
        requests.into_iter().for_each(|request| world.trigger(request));
        is_open && !opens_a_world
    }
}

impl MyWorlds {
    fn contents(
        &mut self,
        ui: &mut Ui,
        world: &World,
        pictures: &mut Pictures,
        requests: &mut Vec<ShelfRequest>,
    ) {
        let shelf = world.resource::<Shelf>();
        let room = ui.content_rect().size() - MARGIN;
        let width = room.x.min(WIDEST);
        ui.set_width(width);
        let top = ui.cursor().top();
        heading(ui, shelf);
        let Some(entries) = &shelf.entries else {
            ui.spinner();
            return;
        };
        if entries.is_empty() {
            ui.label(ui.say("shelf-empty"));
            return;
        }

        let columns = (((width + GAP) / (LEAST_CARD_WIDTH + GAP)) as usize).clamp(1, MAX_COLUMNS);
        let card_width =
            (width - ui.spacing().scroll.allocated_width() + GAP) / columns as f32 - GAP;
        let row_height = ui.spacing().interact_size.y;
        let card = vec2(card_width, card_width * 9.0 / 16.0 + 2.0 * row_height + DATE_HEIGHT);
        let rows = entries.len().div_ceil(columns);
        let height = (room.y - (ui.cursor().top() - top)).min(rows as f32 * (card.y + GAP));
        let inner_spacing = std::mem::replace(&mut ui.spacing_mut().item_spacing, Vec2::splat(GAP));
        let list = ScrollArea::vertical().min_scrolled_height(height).max_height(height);
        list.show_rows(ui, card.y, rows, |ui, in_sight| {
            for row in entries.chunks(columns).take(in_sight.end).skip(in_sight.start) {
                ui.horizontal(|ui| {
                    for entry in row {
                        let (_, rect) = ui.allocate_space(card);
                        let place = UiBuilder::new().id_salt(&entry.id).max_rect(rect);
                        let mut ui = ui.new_child(place.layout(Layout::top_down(Align::Min)));
                        ui.spacing_mut().item_spacing = inner_spacing;
                        requests.extend(self.card(&mut ui, entry, world, pictures));
                    }
                });
            }
        });
    }

    fn card(
        &mut self,
        ui: &mut Ui,
        entry: &Entry,
        world: &World,
        pictures: &mut Pictures,
    ) -> Option<ShelfRequest> {
        // Comparing names is enough, since no two worlds on the shelf have the same one.
        let is_present = world.resource::<ShelfName>().0.as_ref() == Some(&entry.label.name);
        let picture = pictures.of(entry, ui.ctx());
        let is_damaged = matches!(picture, Some(Picture::Damaged));
        let opens = picture_button(ui, entry, picture, is_present).clicked();
        let renamed = ui.horizontal(|ui| self.name(ui, entry, is_present)).inner;

        let written = world.resource::<Storage>().local_time(entry.written);
        let facts =
            format!("{}  ·  {:.0}", written.strftime("%Y-%m-%d %H:%M"), DecimalBytes(entry.bytes));
        ui.add(
            Label::new(if is_damaged {
                theme::hint(ui.say("shelf-damaged")).color(theme::DANGER)
            } else {
                theme::hint(facts)
            })
            .truncate(),
        );
        let asked = ui.horizontal(|ui| self.buttons(ui, entry)).inner;
        opens.then(|| ShelfRequest::Open(entry.clone())).or(renamed).or(asked)
    }

    fn task_on(&mut self, entry: &Entry) -> Option<&mut Task> {
        self.busy.as_mut().filter(|(busy, _)| busy.id == entry.id).map(|(_, task)| task)
    }

    /// Shows the world's name, or a field while it is renamed. Leaving the field accepts the name.
    fn name(&mut self, ui: &mut Ui, entry: &Entry, is_present: bool) -> Option<ShelfRequest> {
        let Some(Task::Renaming(name)) = self.task_on(entry) else {
            let colour = if is_present { theme::ACCENT } else { ui.visuals().text_color() };
            let name = RichText::new(shortened(&entry.label.name)).color(colour);
            ui.add(Label::new(name).truncate()).on_hover_text(&entry.label.name);
            return None;
        };
        let field = TextEdit::singleline(name).hint_text(&entry.label.name);
        let field = ui.add(field.char_limit(MAX_NAME_LETTERS).desired_width(f32::INFINITY));
        if !field.lost_focus() && !field.clicked_elsewhere() {
            // Requesting the focus again would interrupt what an input method is composing.
            if !field.has_focus() {
                field.request_focus();
            }
            return None;
        }
        let name = name.trim().to_owned();
        self.busy = None;
        (!name.is_empty()).then(|| ShelfRequest::Rename(entry.clone(), name))
    }

    fn buttons(&mut self, ui: &mut Ui, entry: &Entry) -> Option<ShelfRequest> {
        if let Some(Task::Deleting) = self.task_on(entry) {
            // "Keep" comes last, where the trash button was, so that a double click deletes
            // nothing.
            let deletes = ui.button(RichText::new(ui.say("button-delete")).color(theme::DANGER));
            let keeps = ui.button(ui.say("shelf-keep"));
            if deletes.clicked() || keeps.clicked() {
                self.busy = None;
            }
            return deletes.clicked().then(|| ShelfRequest::Delete(entry.clone()));
        }
        if icon_button(ui, icon::PENCIL_SIMPLE, "shelf-rename", entry) {
            self.busy = Some((entry.clone(), Task::Renaming(String::new())));
        }
        let copies = icon_button(ui, icon::COPY, "shelf-copy", entry);
        let downloads = icon_button(ui, icon::DOWNLOAD_SIMPLE, "shelf-download", entry);
        if icon_button(ui, icon::TRASH, "shelf-delete", entry) {
            self.busy = Some((entry.clone(), Task::Deleting));
        }
        let copy = copies.then(|| ShelfRequest::Copy(entry.clone()));
        copy.or_else(|| downloads.then(|| ShelfRequest::Download(entry.clone())))
    }
}

fn heading(ui: &mut Ui, shelf: &Shelf) {
    let (title, close) = (ui.say("shelf-title"), ui.say("button-close"));
    let (_, closes) =
        egui::Sides::new().show(ui, |ui| ui.heading(title), |ui| ui.button(close).clicked());
    if closes {
        ui.close();
    }
    if shelf.is_out_of_room {
        ui.label(RichText::new(ui.say("shelf-no-room")).color(theme::WARNING));
    } else {
        ui.label(theme::hint(ui.say("shelf-how")));
    }
    ui.add_space(6.0);
}

fn picture_button(
    ui: &mut Ui,
    entry: &Entry,
    picture: Option<&Picture>,
    is_present: bool,
) -> Response {
    let width = ui.available_width();
    let (frame, response) = ui.allocate_exact_size(vec2(width, width * 9.0 / 16.0), Sense::click());
    let label = ui.say(phrase("picker-open").with("name", &entry.label.name));
    response.widget_info(|| WidgetInfo::labeled(WidgetType::Button, true, &label));
    match picture {
        Some(Picture::Damaged) => {
            let font = egui::FontId::proportional(28.0);
            ui.painter().rect_filled(frame, 3.0, Color32::BLACK);
            let centre = egui::Align2::CENTER_CENTER;
            ui.painter().text(frame.center(), centre, icon::WARNING, font, theme::DANGER);
        }
        Some(Picture::Painted(texture)) => {
            framed_picture(ui, frame, Some(texture), is_present, &response);
        }
        None => framed_picture(ui, frame, None, is_present, &response),
    }
    response
}

/// Shows a button with an icon, and returns whether it was clicked. `action` is the id of its
/// tooltip's text, which has a placeholder for the world's name.
fn icon_button(ui: &mut Ui, symbol: &str, action: &'static str, entry: &Entry) -> bool {
    let label = ui.say(phrase(action).with("name", &entry.label.name));
    let button = ui.add(Button::new(symbol)).on_hover_text(&label);
    ui.accesskit_node_builder(button.id, |node| node.set_label(label));
    button.clicked()
}

/// A name that fits a card. It loses its middle, because a copy differs from its original at the end.
fn shortened(name: &str) -> String {
    const KEPT_AT_END: usize = 4;
    let room = if name.is_ascii() { 24 } else { 13 };
    let letters: Vec<_> = name.chars().collect();
    if letters.len() <= room {
        return name.into();
    }
    let (start, end) =
        (&letters[..room - KEPT_AT_END - 1], &letters[letters.len() - KEPT_AT_END..]);
    start.iter().chain(&['…']).chain(end).collect()
}
