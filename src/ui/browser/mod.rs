//! The parts of the interface that exist only in a web page. They follow the page's URL, and get
//! files, typed text and a font from the browser.

mod announcer;
mod font;
mod full_screen;
pub(crate) mod host;
mod picker;
mod sound;
mod typing;
mod video;

use std::io;

use bevy::prelude::*;

pub(crate) use super::files::{AfterLast, KeepCurrent};
use super::files::{Autosave, FileChosen, FilePurpose};
use super::links::{LinkMade, PageAddress};
use super::session::OpenScene;
use super::shell::{Appearance, Notices, SystemWishes, report};
use crate::edit::History;
use crate::save::link::Address;
use crate::scene::SceneError;
use crate::ui::playback::{self, Playback};
use crate::ui::storage::Files;
use host::News;

pub(crate) fn plugin(app: &mut App) {
    // A page may fill the screen only in answer to a click.
    app.world_mut().resource_mut::<Appearance>().is_full_screen = false;
    app.insert_resource(PageAddress(host::page()))
        .add_plugins((font::plugin, full_screen::plugin, picker::plugin, typing::plugin))
        .add_plugins((announcer::plugin, sound::plugin, video::plugin))
        .add_observer(|_: On<OpenScene>| host::drop_fragment())
        .add_systems(Update, (take_news, share_link, drop_outdated_link));
}

/// Applies the options in a URL: embedding, the language and the tick to run to. If its world could
/// not be opened, `error` is shown to the player.
pub(crate) fn follow(address: &Address, error: Option<SceneError>, world: &mut World) {
    let mut appearance = world.resource_mut::<Appearance>();
    // A page that embeds Shoal has not asked for its sound.
    appearance.is_muted |= address.is_embedded && !appearance.is_embedded;
    appearance.is_embedded = address.is_embedded;
    appearance.language = address.language.or(appearance.language);
    let last_tick = error.map_or_else(|| address.last_tick(), Err);
    if let Some(Some(tick)) = report("failure-open", last_tick, world) {
        world.resource_mut::<Playback>().hurry_to(tick);
    }
}

/// Returns a job that writes all the autosaves that are still waiting. The page runs it when it is
/// hidden or closed, since it may then get no further frame.
pub(crate) fn last_write(world: &World) -> Option<impl Fn(&dyn Files) -> io::Result<()> + use<>> {
    world.get_resource::<Autosave>().map(Autosave::last_write)
}

/// Whether the player has done something that is not on the shelf yet.
pub(crate) fn has_unwritten_changes(world: &World) -> bool {
    world.get_resource::<Autosave>().is_some_and(|autosave| autosave.has_unwritten_changes(world))
}

fn take_news(world: &mut World) {
    while let Some(news) = host::next_news() {
        match news {
            News::Chosen { name, is_import } => {
                let purpose =
                    if is_import { FilePurpose::ImportPicture } else { FilePurpose::Open };
                world.trigger(FileChosen { purpose, path: name.into() });
            }
            News::Typed { text, is_draft } => typing::enter(text, is_draft, world),
            News::Moved => open_address(world),
            News::Refused { cause } => {
                world.resource_mut::<Notices>().show_error("failure-open", cause)
            }
            News::NotStored { cause } => {
                world.resource_mut::<Notices>().show_error("failure-storage", cause);
            }
            News::Copied => world.resource_mut::<Notices>().tell("news-link-copied"),
            News::NotCopied => world.resource_mut::<Notices>().tell("news-link-in-address"),
            News::Stored => world.resource_mut::<Notices>().clear_error("failure-storage"),
            News::Wishes { less_motion, text_scale } => {
                world.insert_resource(SystemWishes { less_motion, text_scale })
            }
            News::NotFilmed { cause } => {
                world.resource_mut::<Notices>().show_error("failure-export", cause)
            }
            News::Font => world.resource_mut::<Notices>().clear_error("failure-font"),
            News::NoFont { cause } => {
                world.resource_mut::<Notices>().show_error("failure-font", cause)
            }
        }
        world.flush();
    }
}

/// Opens the world that the URL names now. A browser does not reload the page when only the
/// fragment changes, so the program has to do this itself.
fn open_address(world: &mut World) {
    let text = host::address();
    let address = Address::read(&text);
    if !address.names_a_world() {
        return;
    }
    let opened = address.open(&[]).map(|scene| {
        world.trigger(OpenScene(scene.into()));
        playback::apply_requests(world);
        // Opening any scene clears the fragment, but this one is still right.
        host::show_address(&text);
        // Back and Forward come here too, so the player is told that the world has changed.
        world.resource_mut::<Notices>().tell("news-link-opened");
    });
    follow(&address, opened.err(), world);
}

fn share_link(mut made: MessageReader<LinkMade>) {
    for LinkMade(link) in made.read() {
        host::share(link);
    }
}

/// Removes the link from the URL after an edit. Otherwise a reload would open the link again, as if
/// the edit had not been made.
fn drop_outdated_link(history: Res<History>, mut changes: Local<u64>) {
    if std::mem::replace(&mut *changes, history.changes) != history.changes {
        host::drop_fragment();
    }
}
