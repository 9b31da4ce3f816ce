//! The selection and the clipboard: copy, cut, delete, paste, rotate and mirror.

use std::sync::Arc;

use bevy::prelude::*;

use crate::edit::{Clip, Edit, LoadedScene};
use crate::scene::Tool;
use crate::text::phrase;
use crate::ui::input::Action;
use crate::ui::playback::{Requests, WorldReplaced};
use crate::ui::session::PlayerSettings;
use crate::ui::shell::Notices;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Selection>()
        .init_resource::<Clipboard>()
        .add_observer(act_on_selection)
        .add_observer(act_on_clipboard)
        .add_observer(let_go_in_other_world);
}

/// The selected cells.
#[derive(Resource, Default)]
pub(crate) struct Selection(pub Option<IRect>);

#[derive(Resource, Default)]
pub(crate) struct Clipboard {
    pub clip: Option<Arc<Clip>>,
    /// Whether a click lays the clip down.
    pub is_pasting: bool,
}

impl Clipboard {
    /// The clip, while it follows the pointer.
    pub(super) fn pasted(&self) -> Option<&Arc<Clip>> {
        self.clip.as_ref().filter(|_| self.is_pasting)
    }
}

/// Copies the cells, fish and devices in an area.
pub(crate) fn copy(world: &World, area: IRect) -> Clip {
    Clip::copy(world, world.resource::<LoadedScene>().0.clone(), area)
}

fn act_on_selection(
    action: On<Action>,
    settings: Res<PlayerSettings>,
    scene: Res<LoadedScene>,
    mut selection: ResMut<Selection>,
    mut requests: ResMut<Requests>,
    mut notices: ResMut<Notices>,
) {
    match (*action, selection.0) {
        (Action::SelectAll, _) if !scene.0.allows_tool(Tool::Select) => {
            notices.tell("news-not-allowed")
        }
        (Action::SelectAll, _) => selection.0 = Some(settings.whole_world()),
        (Action::Deselect, _) => selection.0 = None,
        (Action::Delete, Some(area)) => requests.edit(Edit::Clear(area)),
        (Action::Copy, Some(area)) => requests.follow_up(move |world| {
            copy_to_clipboard(world, area);
            world.resource_mut::<Notices>().tell("news-copied");
        }),
        (Action::Cut, Some(area)) => requests.follow_up(move |world| {
            copy_to_clipboard(world, area);
            world.resource_mut::<Requests>().edit(Edit::Clear(area));
        }),
        (Action::Copy | Action::Cut, None) => {
            notices.tell("news-select-first");
        }
        _ => {}
    }
}

fn copy_to_clipboard(world: &mut World, area: IRect) {
    let clip = copy(world, area);
    world.resource_mut::<Clipboard>().clip = Some(clip.into());
}

fn act_on_clipboard(
    action: On<Action>,
    scene: Res<LoadedScene>,
    mut clipboard: ResMut<Clipboard>,
    mut selection: ResMut<Selection>,
    mut notices: ResMut<Notices>,
) {
    let is_pasting = clipboard.is_pasting;
    match (*action, clipboard.clip.clone()) {
        (Action::Paste, _) if scene.0.challenge.is_some() => notices.tell("news-not-allowed"),
        (Action::Paste, None) => notices.tell("news-no-paste"),
        (Action::Paste, Some(clip)) => {
            clipboard.is_pasting = true;
            selection.0 = None;
            let left_out = clip.left_out_by(&scene.0).join(", ");
            if !left_out.is_empty() {
                notices.tell(phrase("news-left-out").with("names", left_out));
            }
        }
        (Action::Rotate, Some(clip)) if is_pasting => clipboard.clip = Some(clip.rotated().into()),
        (Action::Mirror, Some(clip)) if is_pasting => clipboard.clip = Some(clip.mirrored().into()),
        (Action::Deselect | Action::ChooseTool(_), _) => clipboard.is_pasting = false,
        _ => {}
    }
}

fn let_go_in_other_world(
    replaced: On<WorldReplaced>,
    mut selection: ResMut<Selection>,
    mut clipboard: ResMut<Clipboard>,
) {
    if replaced.is_other_size || replaced.is_other_scene {
        selection.0 = None;
        clipboard.is_pasting = false;
    }
}
