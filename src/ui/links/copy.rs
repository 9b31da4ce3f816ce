//! Makes a link in the background and puts it on the clipboard, or else offers a file.

use bevy::prelude::*;

use super::questions::{DrawingLeftOut, TooLong};
use crate::IN_BROWSER;
use crate::edit::{Change, Edit, History, LoadedScene, Snapshot};
use crate::save::link;
use crate::scene::{Scene, SceneError, Settings};
use crate::ui::playback::{self, Requests};
use crate::ui::session::Baseline;
use crate::ui::shell::{InterfacePass, Notices, OpenDialog, RootUi, Stage, report};
use crate::ui::storage::{Files, Queue, Storage};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(PageAddress(link::PAGE.into()))
        .add_message::<LinkMade>()
        .add_observer(on_copy);
    // A browser may refuse access to the clipboard, so there `browser` copies the link instead.
    if !IN_BROWSER {
        app.add_systems(InterfacePass, copy_to_clipboard.in_set(Stage::Commit));
    }
}

#[derive(Event, Clone, Copy)]
pub(crate) enum CopyLink {
    /// A link to the start of the world, as Reset would give it.
    Start,
    /// A link to the world as it is now.
    Moment,
}

/// The URL of the web page, which each link begins with.
#[derive(Resource)]
pub(crate) struct PageAddress(pub String);

#[derive(Message)]
pub(crate) struct LinkMade(pub String);

fn on_copy(copy: On<CopyLink>, mut requests: ResMut<Requests>) {
    let kind = *copy;
    requests.follow_up(move |world| match kind {
        CopyLink::Moment => link_to_moment(world),
        CopyLink::Start if start_lacks_drawing(world) => {
            world.resource_mut::<OpenDialog>().open(DrawingLeftOut);
        }
        CopyLink::Start => link_to_start(world),
    });
}

/// Makes a link to the world as it is now. The currents of air and water may be rounded to shorten
/// it. The world itself is rounded too, so that it and the link's copy still run alike.
fn link_to_moment(world: &mut World) {
    let mut snapshot = Snapshot::capture(world, None);
    // A run that follows from a scene and its seed alone must stay reproducible, so only a saved or
    // drawn world is ever rounded.
    let is_handmade = snapshot.loaded.is_save()
        || world.resource::<Baseline>().saved.is_some()
        || start_lacks_drawing(world);
    if is_handmade && link::is_worth_rounding(&snapshot) {
        world.resource_mut::<Requests>().amend(Edit::RoundCurrents);
        playback::apply_requests(world);
        snapshot = Snapshot::capture(world, None);
    }
    let make = move |_: &dyn Files| link::to_moment(&snapshot);
    world.resource::<Storage>().spawn(Queue::Read, make, move |fragment, world| {
        offer(fragment, !is_handmade, world);
    });
}

pub(super) fn link_to_start(world: &mut World) {
    let scene = start_of(world);
    let make = move |_: &dyn Files| link::to_start(&scene);
    world.resource::<Storage>().spawn(Queue::Read, make, |fragment, world| {
        offer(fragment, false, world);
    });
}

/// Whether the player has drawn since the world was last opened or saved.
fn start_lacks_drawing(world: &World) -> bool {
    let history = world.resource::<History>();
    history.work().change == Change::Drawn
        && world.resource::<Baseline>().has_unsaved_changes(history)
}

/// The world as it was last opened or saved, with the present settings.
fn start_of(world: &World) -> Scene {
    let saved = world.resource::<Baseline>().saved.as_ref().map(|saved| saved.to_scene());
    let scene = saved.as_ref().unwrap_or(&world.resource::<LoadedScene>().0);
    scene.with_settings(scene.restarting(*world.resource::<Settings>()))
}

fn offer(fragment: Result<String, SceneError>, offers_start: bool, world: &mut World) {
    let Some(fragment) = report("failure-export", fragment, world) else { return };
    let link = format!("{}#{fragment}", world.resource::<PageAddress>().0);
    if link.len() > link::LONGEST_OFFERED {
        world.resource_mut::<OpenDialog>().open(TooLong { characters: link.len(), offers_start });
    } else {
        world.write_message(LinkMade(link));
    }
}

fn copy_to_clipboard(
    root: Res<RootUi>,
    mut made: MessageReader<LinkMade>,
    mut notices: ResMut<Notices>,
) {
    for LinkMade(link) in made.read() {
        root.ctx().copy_text(link.clone());
        notices.tell(if link::PAGE == link::LOCAL_PAGE {
            "news-link-local"
        } else {
            "news-link-copied"
        });
    }
}
