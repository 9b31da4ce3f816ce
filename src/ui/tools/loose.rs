//! Turns what the pen has drawn, or the selection, into rigid bodies. It tells the player when a
//! limit prevents that.

use std::ops::Range;

use bevy::prelude::*;

use super::clipboard::Selection;
use super::fluid_switch::switch_on;
use super::pen::{Palette, Pen};
use crate::bodies::{Bodies, LooseError, MAX_BODIES, MAX_SIDE};
use crate::edit::Edit;
use crate::sand::{Grid, Materials, Matter};
use crate::text::phrase;
use crate::ui::input::Action;
use crate::ui::playback::Requests;
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{InterfacePass, Notices, Stage};

/// The id of the message that Grab and Pin show when there is no body under the pointer.
pub(super) const NOTHING_LOOSE: &str = "news-nothing-loose";

pub(super) fn plugin(app: &mut App) {
    app.add_observer(loosen_drawing)
        .add_observer(act_on_selection)
        .add_systems(InterfacePass, tell_limits.in_set(Stage::Read));
}

/// The runs of cells that a stroke has covered. Trigger it after requesting the stroke's last edit.
#[derive(Event)]
pub(super) struct Drawn(pub Vec<(i32, Range<i32>)>);

fn loosen_drawing(
    drawn: On<Drawn>,
    pen: Res<Pen>,
    palette: Res<Palette>,
    materials: Res<Materials>,
    mut settings: ResMut<PlayerSettings>,
    mut requests: ResMut<Requests>,
    mut notices: ResMut<Notices>,
) {
    if pen.is_loose && materials[palette.material].phase == Matter::Solid {
        turn_on(&mut settings, &mut requests, &mut notices);
        requests.amend(Edit::SetLoose { runs: drawn.0[..].into(), only: Some(palette.material) });
    }
}

fn act_on_selection(
    action: On<Action>,
    grid: Res<Grid>,
    materials: Res<Materials>,
    mut selection: ResMut<Selection>,
    mut settings: ResMut<PlayerSettings>,
    mut requests: ResMut<Requests>,
    mut notices: ResMut<Notices>,
) {
    match (*action, selection.0) {
        (Action::SetLoose, Some(area)) if !has_solid(area, &grid, &materials) => {
            notices.tell("news-no-solid")
        }
        (Action::SetLoose, Some(area)) => {
            requests.checkpoint();
            turn_on(&mut settings, &mut requests, &mut notices);
            let runs = (area.min.y..area.max.y).map(|y| (y, area.min.x..area.max.x)).collect();
            requests.amend(Edit::SetLoose { runs, only: None });
            selection.0 = None;
        }
        (Action::Fix, Some(area)) => requests.edit(Edit::Fix(area)),
        _ => {}
    }
}

fn has_solid(area: IRect, grid: &Grid, materials: &Materials) -> bool {
    let mut is_found = false;
    grid.for_each_row_in(
        area.intersect(IRect::from_corners(IVec2::ZERO, grid.size())),
        |_, cells| {
            is_found = is_found
                || cells.iter().any(|cell| materials[cell.material].phase == Matter::Solid);
        },
    );
    is_found
}

fn turn_on(settings: &mut PlayerSettings, requests: &mut Requests, notices: &mut Notices) {
    if !settings.bodies.enabled {
        let news = switch_on(settings, requests, |it| it.bodies.enabled = true);
        notices.tell(news.unwrap_or_else(|| "news-bodies".into()));
    }
}

fn tell_limits(mut bodies: ResMut<Bodies>, mut notices: ResMut<Notices>) {
    if let Some(error) = bodies.take_error() {
        notices.tell(match error {
            LooseError::TooMany => phrase("news-too-many").with("limit", MAX_BODIES),
            LooseError::TooLarge => phrase("news-too-large").with("limit", MAX_SIDE),
            LooseError::NothingToTie(_) => phrase("news-no-tie"),
            LooseError::NothingToPin(at) => phrase("news-no-pin").with("place", at),
        });
    }
}
