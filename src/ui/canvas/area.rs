//! Gives the world the space that the panels leave, and tells the other modules where that is.

use bevy::prelude::*;
use bevy_egui::egui::{
    self, Align2, CentralPanel, Color32, CursorIcon, Painter, PointerButton, Popup, Pos2, Sense,
    StrokeKind,
};

use super::camera::Camera;
use super::key_pointer::KeyPointer;
use super::paint::caption;
use super::touch::{self, Fingers};
use super::viewport::Viewport;
use super::wheel;
use crate::scene::Tool;
use crate::text::Language;
use crate::ui::input::Action;
use crate::ui::playback::{Pace, Playback, RunTicks};
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{
    Appearance, InterfacePass, Localise, Named, OpenDialog, RootUi, Stage, SystemWishes,
    id_of_world,
};
use crate::view::WorldView;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<CanvasState>()
        .init_resource::<MenuWasOpen>()
        .add_systems(Update, copy_lag.after(RunTicks))
        .add_systems(
            InterfacePass,
            (
                note_open_menu.in_set(Stage::Prepare),
                (lay_out, place_world).chain().in_set(Stage::Canvas),
            ),
        );
}

/// What other modules are doing with the canvas. They set these fields, and the layout reads them.
#[derive(Resource, Default)]
pub(crate) struct CanvasState {
    /// How many columns to leave free right of the world, for a lesson's comparisons. Each is as
    /// wide as the world's own column.
    pub extra_columns: usize,
    /// Whether the player is dragging a tool over the world.
    pub has_stroke: bool,
    /// Whether the picture is being captured, so that no caption or preview may be drawn.
    pub is_capturing: bool,
}

/// A run condition for whatever must stay out of screenshots and GIFs.
pub(crate) fn is_not_capturing(canvas_state: Res<CanvasState>) -> bool {
    !canvas_state.is_capturing
}

/// The area that shows the world, and the input over it. It is made anew in each egui pass.
#[derive(Resource)]
pub(crate) struct Canvas {
    pub viewport: Viewport,
    /// A painter that is clipped to the visible part of the world.
    pub painter: Painter,
    /// A painter that may draw anywhere on the canvas, also beside the world.
    pub outer_painter: Painter,
    /// The world's part of the canvas, margins included.
    pub column: egui::Rect,
    /// Where the pointer is, if it is over the canvas and nothing else has it.
    pub hover: Option<Pos2>,
    /// This pass's input events, filtered so that a two-finger gesture does not start a stroke.
    pub events: Vec<egui::Event>,
    /// Whether a menu, a dialog, a second finger or a replay keeps the pointer from the world.
    pub is_covered: bool,
    /// Whether Enter is held down as the button of the keyboard's pointer.
    pub is_key_down: bool,
    /// Where the legend's next line goes.
    legend_corner: Pos2,
}

impl Localise for Canvas {
    fn language(&self) -> Language {
        self.painter.ctx().language()
    }
}

impl Canvas {
    /// The cell under the pointer, which may be outside the world.
    pub(crate) fn hovered_cell(&self) -> Option<IVec2> {
        self.hover.map(|place| self.viewport.cell_under(place))
    }

    /// Whether a press at a place is meant for the world.
    pub(crate) fn takes_press_at(&self, place: Pos2) -> bool {
        let layer = self.painter.ctx().layer_id_at(place);
        !self.is_covered
            && self.column.contains(place)
            && layer.is_none_or(|layer| layer == self.painter.layer_id())
    }

    /// Adds a line to the legend in the upper left corner.
    pub(crate) fn add_to_legend(&mut self, text: impl Into<String>, colour: Color32) {
        let plate = caption(&self.painter, Align2::LEFT_TOP, self.legend_corner, text, colour);
        self.legend_corner.y = plate.bottom() + 2.0;
    }
}

/// Whether a menu was open at the start of this pass. It is noted before the menus are drawn,
/// because the click that closes a menu must not paint on the world.
#[derive(Resource, Default)]
struct MenuWasOpen(bool);

fn note_open_menu(root: Res<RootUi>, mut was_open: ResMut<MenuWasOpen>) {
    was_open.0 = Popup::is_any_open(root.ctx());
}

fn lay_out(
    mut root: ResMut<RootUi>,
    mut camera: ResMut<Camera>,
    mut commands: Commands,
    mut wheel_turn: Local<f32>,
    mut fingers: Local<Fingers>,
    mut key_pointer: Local<KeyPointer>,
    playback: Res<Playback>,
    canvas_state: Res<CanvasState>,
    settings: Res<PlayerSettings>,
    dialog: Res<OpenDialog>,
    menu_was_open: Res<MenuWasOpen>,
    windows: Query<&Window>,
) {
    let allocate = |ui: &mut egui::Ui| {
        let (_, rect) = ui.allocate_space(ui.available_size().max(egui::Vec2::ZERO));
        (
            ui.interact(rect, id_of_world(), Sense::click_and_drag()).named("reader-world"),
            ui.painter_at(rect),
        )
    };
    let (response, painter) = CentralPanel::no_frame().show(&mut root, allocate).inner;
    let column_width = response.rect.width() / (canvas_state.extra_columns + 1) as f32;
    let column = response.rect.with_max_x(response.rect.left() + column_width);
    let space = column.shrink(if canvas_state.extra_columns > 0 { 6.0 } else { 0.0 });
    let region = settings.in_force().region();

    let mut events = fingers.events_for_tools(&root);
    let is_under_menu = menu_was_open.0 || dialog.is_open();
    let is_covered = is_under_menu || fingers.is_tool_blocked || playback.is_replaying();
    // While a slider is dragged across the world, the pointer still belongs to the slider.
    let is_taken = root.input(|input| input.pointer.any_down()) && !canvas_state.has_stroke;
    // egui keeps the pointer's last place after it has left the window.
    let has_left =
        !fingers.are_down() && windows.iter().any(|window| window.cursor_position().is_none());
    let is_free = response.contains_pointer() && !has_left && !is_covered && !is_taken;
    let hover = root.input(|input| input.pointer.latest_pos()).filter(|_| is_free);

    let before = camera.viewport(region, space, root.pixels_per_point());
    if let Some(place) = hover {
        root.ctx().set_cursor_icon(CursorIcon::Crosshair);
        *wheel_turn += wheel::zoom_and_pan(&root, &mut camera, before, place);
        let notches = wheel_turn.trunc();
        *wheel_turn -= notches;
        if notches != 0.0 {
            commands.trigger(Action::ResizeTool(notches as i32));
        }
    }
    if !is_under_menu {
        touch::zoom_and_pan(&root, &mut camera, before, column);
    }
    let is_moved = settings.tools.selected == Tool::Move && canvas_state.has_stroke && !is_covered;
    if response.dragged_by(PointerButton::Middle)
        || (is_moved && response.dragged_by(PointerButton::Primary))
    {
        camera.pan(before, response.drag_delta());
    }
    if key_pointer.overshoot != egui::Vec2::ZERO {
        camera.pan(before, -key_pointer.overshoot);
    }
    if let Some(target) = camera.target.filter(|_| camera.follows) {
        camera.centre = target / region.size;
    }
    let viewport = camera.viewport(region, space, root.pixels_per_point());

    events.extend(key_pointer.events(&response, viewport.visible.shrink(0.5)));
    let hover = key_pointer.place.filter(|_| !is_covered).or(hover);
    if !canvas_state.is_capturing {
        key_pointer.paint(&painter);
    }

    let border = root.visuals().widgets.noninteractive.bg_stroke;
    painter.rect_stroke(viewport.visible, 0.0, border, StrokeKind::Outside);
    let legend_corner = viewport.visible.left_top() + egui::vec2(8.0, 8.0);
    commands.insert_resource(Canvas {
        viewport,
        painter: painter.with_clip_rect(viewport.visible),
        outer_painter: painter,
        column,
        hover,
        events,
        is_covered,
        is_key_down: key_pointer.is_down,
        legend_corner,
    });
}

fn place_world(
    canvas: Res<Canvas>,
    appearance: Res<Appearance>,
    wishes: Res<SystemWishes>,
    mut world_view: ResMut<WorldView>,
) {
    world_view.prefers_stillness = wishes.less_motion;
    world_view.prefers_plain = appearance.is_plain();
    let pixels = canvas.viewport.visible * canvas.painter.pixels_per_point();
    world_view.rect = Rect::new(pixels.min.x, pixels.min.y, pixels.max.x, pixels.max.y);
    world_view.cells = canvas.viewport.visible_cells();
}

fn copy_lag(pace: Res<Pace>, mut world_view: ResMut<WorldView>) {
    world_view.lag = pace.lag;
}
