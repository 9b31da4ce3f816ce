//! The list of what a key, a button or a menu item can do.

use bevy::prelude::*;

use crate::scene::Tool;
use crate::ui::shell::Drawer;

/// An event for something that the player asks for by a key, a button or a menu. Each module
/// observes these, and handles the ones that concern its own state.
#[derive(Event, Clone, Copy, Debug, PartialEq)]
pub(crate) enum Action {
    PlayOrPause,
    Step,
    /// Runs as many ticks as the machine allows, or stops doing so.
    FastForward,
    Reset,
    Undo,
    Redo,
    ChooseTool(Tool),
    /// Makes the selected tool larger or smaller by this many notches.
    ResizeTool(i32),
    SelectAll,
    Copy,
    Cut,
    Paste,
    Delete,
    /// Turns the solids in the selection into rigid bodies that can move.
    SetLoose,
    /// Turns the bodies that overlap the selection back into fixed cells.
    Fix,
    Rotate,
    Mirror,
    /// Drops the stroke that is under way or, if there is none, triggers [`Self::Deselect`].
    Cancel,
    /// Clears the selection, ends pasting, stops inspecting a fish, and shows the panels.
    Deselect,
    /// Zooms in or out by this many notches.
    Zoom(i32),
    Pan(IVec2),
    Fit,
    Follow,
    ToggleSearchGrid,
    ToggleHeatView,
    ToggleVoltsView,
    /// Cycles the flow overlay through off, speed and pressure.
    NextFlowView,
    /// Cycles the water's overlay through off, light, oxygen, nutrient and plankton.
    NextWaterView,
    /// Opens a page of the drawer, or closes it if it is open.
    Toggle(Drawer),
    ToggleTime,
    TogglePlainLook,
    ToggleLab,
    TogglePanels,
    ToggleFullScreen,
    Open,
    Save,
    SaveAs,
    Screenshot,
    /// Starts a recording, or stops the one that is under way.
    RecordGif,
    /// Records the last ten seconds, or stops doing so.
    RecordPast,
    /// Turns the sound off or on.
    Mute,
    Help,
    Quit,
}

impl Action {
    /// Whether holding its key down repeats the action.
    pub(super) fn repeats(self) -> bool {
        use Action::*;
        matches!(self, Step | ResizeTool(_) | Zoom(_) | Pan(_) | Undo | Redo)
    }
}
