//! The tiles of the materials and species: a few on the bar, and all in the drawer.

use std::sync::LazyLock;

use bevy::ecs::system::SystemParam;
use bevy::prelude::*;
use bevy_egui::egui::{self, Frame, Label, Panel, RichText, ScrollArea, TextEdit, Ui};

use super::{bar, material_card, tiles};
use crate::edit::LoadedScene;
use crate::flock::SpeciesId;
use crate::sand::MaterialId;
use crate::scene::{Scene, Tool};
use crate::text::Language;
use crate::ui::hints::{Hint, Hints};
use crate::ui::input::{Action, ActionButtons};
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{Appearance, Drawer, Localise, Named, ShowFocus, icon, theme};
use crate::ui::tools::{Palette, ToolInfo};

const USUAL: [&str; 6] = ["sand", "water", "stone", "wood", "fire", "food"];
const CARD_HEIGHT: f32 = 180.0;
const WIDTH_IN_DRAWER: f32 = 70.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Search>().add_observer(|action: On<Action>, mut search: ResMut<Search>| {
        search.wants_focus = *action == Action::Toggle(Drawer::Materials);
    });
}

#[derive(Resource, Default)]
pub(super) struct Search {
    text: String,
    /// Whether the search field takes the focus when it is next shown. Otherwise a player who opens
    /// the materials and starts typing would trigger shortcuts.
    wants_focus: bool,
}

#[derive(SystemParam)]
pub(super) struct Chooser<'w, 's> {
    scene: Res<'w, LoadedScene>,
    settings: Res<'w, PlayerSettings>,
    appearance: Res<'w, Appearance>,
    palette: ResMut<'w, Palette>,
    actions: ActionButtons<'w, 's>,
    commands: Commands<'w, 's>,
}

impl Chooser<'_, '_> {
    /// The tool to draw a material with: the selected one if it lays materials, or else the first
    /// allowed tool that does.
    fn drawing_tool(&self) -> Option<Tool> {
        let mut tools = [self.settings.tools.selected].into_iter().chain(Tool::all());
        tools.find(|&tool| ToolInfo::of(tool).lays_material() && self.scene.0.allows_tool(tool))
    }

    fn offers(&self, id: MaterialId) -> bool {
        id != MaterialId::EMPTY && self.scene.0.allows_material(id) && self.drawing_tool().is_some()
    }

    fn material(&mut self, ui: &mut Ui, width: f32, id: MaterialId) -> egui::Rect {
        let Some(tool) = self.drawing_tool() else { return egui::Rect::NOTHING };
        let is_chosen = self.palette.material == id && tool == self.settings.tools.selected;
        let response = tiles::material(ui, width, (id, &self.scene.0.materials), is_chosen);
        if response.clicked() {
            self.palette.material = id;
            self.commands.trigger(Action::ChooseTool(tool));
        }
        response.rect
    }

    /// Shows the tile of a species. `None` stands for the scene's own mix of species.
    fn species(&mut self, ui: &mut Ui, width: f32, id: Option<SpeciesId>) {
        let is_chosen = self.palette.species == id && self.settings.tools.selected == Tool::AddFish;
        let response = match id {
            Some(id) => tiles::species(ui, width, &self.scene.0.species_table[id], is_chosen),
            None => tiles::icon(ui, width, icon::SHUFFLE, "drawer-mix", is_chosen),
        };
        if response.clicked() {
            self.palette.species = id;
            self.commands.trigger(Action::ChooseTool(Tool::AddFish));
        }
    }

    fn more(&mut self, ui: &mut Ui, width: f32) {
        let is_open = self.appearance.drawer == Some(Drawer::Materials);
        let more = tiles::icon(ui, width, icon::SQUARES_FOUR, "drawer-materials", is_open);
        self.actions.answer(more, Action::Toggle(Drawer::Materials));
    }
}

pub(super) fn on_bar(InMut(ui): InMut<Ui>, mut chooser: Chooser, mut hints: ResMut<Hints>) {
    if chooser.drawing_tool().is_none() {
        return;
    }
    let scene = chooser.scene.0.clone();
    let usual = match &scene.challenge {
        Some(challenge) if !challenge.materials.is_empty() => challenge.materials.clone(),
        _ => USUAL.iter().filter_map(|name| scene.materials.named(name)).collect(),
    };
    let width = bar::tile_width(ui);
    for (nth, id) in bar::offered(usual, chooser.palette.material).into_iter().enumerate() {
        let rect = chooser.material(ui, width, id);
        if nth == 0 {
            hints.point_at(Hint::Pour, rect);
        }
    }
    chooser.more(ui, width);
}

pub(super) fn species_on_bar(InMut(ui): InMut<Ui>, mut chooser: Chooser) {
    let width = bar::tile_width(ui);
    // The bar has room for only a few, so the species that the scene names come first.
    static BUILT_IN: LazyLock<usize> =
        LazyLock::new(|| Scene::from_toml("").map_or(0, |it| it.species_table.iter().count()));
    let mut all: Vec<_> = chooser.scene.0.species_table.iter().collect();
    all.sort_by_key(|&(id, it)| id.index() < *BUILT_IN && it.count == 0 && it.share == 0.0);
    let all = [None].into_iter().chain(all.into_iter().map(|(id, _)| Some(id)));
    for id in bar::offered(all, chooser.palette.species) {
        chooser.species(ui, width, id);
    }
    chooser.more(ui, width);
}

pub(super) fn in_drawer(InMut(ui): InMut<Ui>, mut chooser: Chooser, mut search: ResMut<Search>) {
    let scene = chooser.scene.0.clone();
    search_field(ui, &mut search);
    let search = &search.text;
    let language = ui.language();
    let found = scene.materials.iter().filter(|&(id, it)| {
        chooser.offers(id) && matches(search, language, [&it.name, &it.group, &it.description])
    });
    let mut groups: Vec<(&str, Vec<MaterialId>)> = Vec::new();
    for (id, material) in found {
        match groups.iter_mut().find(|(name, _)| *name == material.group) {
            Some((_, members)) => members.push(id),
            None => groups.push((&material.group, vec![id])),
        }
    }
    let species = scene.species_table.iter().filter(|(_, it)| {
        scene.allows_tool(Tool::AddFish) && matches(search, language, [&it.name, &it.description])
    });
    let species: Vec<_> = species.map(|(id, _)| id).collect();

    // A finger cannot hover, so the card of the chosen material is always on show.
    let tallest = ui.available_height() / 3.0;
    Panel::bottom("card").frame(Frame::NONE).resizable(false).show(ui, |ui| {
        ui.add_space(4.0);
        ScrollArea::vertical().auto_shrink(false).max_height(tallest.min(CARD_HEIGHT)).show(
            ui,
            |ui| {
                material_card::show(ui, chooser.palette.material, &scene.materials);
            },
        );
    });
    ScrollArea::vertical().auto_shrink(false).show_with_focus(ui, |ui| {
        if groups.is_empty() && species.is_empty() {
            ui.add(Label::new(theme::hint(ui.say("drawer-nothing"))));
        }
        let width = tiles::width_in_grid(ui, WIDTH_IN_DRAWER);
        for (name, members) in groups {
            group(ui, ui.translate(name), |ui| {
                for id in members {
                    chooser.material(ui, width, id);
                }
            });
        }
        if !species.is_empty() {
            group(ui, ui.say("section-fish"), |ui| {
                for id in species {
                    chooser.species(ui, width, Some(id));
                }
            });
        }
    });
}

fn search_field(ui: &mut Ui, search: &mut Search) {
    ui.horizontal(|ui| {
        let hint = format!("{} {}", icon::MAGNIFYING_GLASS, ui.say("drawer-search"));
        let field = TextEdit::singleline(&mut search.text)
            .hint_text(hint)
            .char_limit(60)
            .margin(ui.spacing().button_padding);
        let field = ui.add(field.desired_width(ui.available_width() - 44.0)).named("drawer-search");
        // On a phone the keyboard would cover the materials.
        if std::mem::take(&mut search.wants_focus) && !ui.input(|input| input.has_touch_screen()) {
            field.request_focus();
        }
        if !search.text.is_empty() && ui.button(icon::X).named("drawer-clear").clicked() {
            search.text.clear();
        }
    });
}

/// Whether each word of the search is in one of the texts, in English or in translation.
fn matches<const N: usize>(search: &str, language: Language, texts: [&String; N]) -> bool {
    search.to_lowercase().split_whitespace().all(|word| {
        let has_word = |text: &str| text.to_lowercase().contains(word);
        texts.iter().any(|text| has_word(text) || has_word(&language.translate(text)))
    })
}

fn group(ui: &mut Ui, title: String, members: impl FnOnce(&mut Ui)) {
    ui.add_space(4.0);
    ui.label(RichText::new(title).color(theme::ACCENT));
    ui.horizontal_wrapped(|ui| {
        ui.spacing_mut().item_spacing.x = 0.0;
        members(ui);
    });
}
