//! A test with seeded random steps, which checks the shelf's one rule: after any steps and a
//! restart, each drawing can be restored, unless the player has undone it or deleted its world.

use std::collections::BTreeSet;
use std::sync::Arc;

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::shelf::{still_box, tab};
use super::*;
use crate::edit::LoadedScene;
use crate::ui::files::ShelfRequest;
use crate::ui::storage::testing::Memory;

const STEPS: usize = 60;
const TABS: [&str; 2] = ["first", "second"];

/// A set of drawings. Each is a line in a row of its own, and is identified by that row.
type Drawings = BTreeSet<i32>;

fn drawings_in(window: &mut TestWindow) -> Drawings {
    window.places_of("sand").iter().map(|place| place.y).collect()
}

struct Monkey {
    dice: Xoshiro256PlusPlus,
    files: Arc<Memory>,
    tabs: Vec<TestWindow>,
    next_row: i32,
    /// The drawings that the player has neither undone nor deleted, which must be restorable.
    owed: Drawings,
}

impl Monkey {
    /// Takes a random step in one of the tabs, and returns a description of it.
    fn step(&mut self) -> String {
        let nth = self.dice.random_range(0..TABS.len());
        let choice = self.dice.random_range(0..22);
        let window = &mut self.tabs[nth];
        match choice {
            0..6 => {
                // An undo can bring a lesson back, whose sand does not stay where it is drawn.
                if window.get::<LoadedScene>().0.name != still_box().name {
                    window.open_scene(still_box());
                }
                self.next_row += 1;
                window.draw(self.next_row);
                let (drawings, tool) = (drawings_in(window), window.get::<PlayerSettings>().tools);
                assert!(drawings.contains(&self.next_row), "{drawings:?}, {tool:?}");
                self.owed.insert(self.next_row);
            }
            6 => window.press(PLAIN, Key::R),
            7 => window.click(&["Edit", "Clear the world"]),
            8 => window.open_scene(still_box()),
            9 | 10 => {
                let (work, before) = (window.get::<History>().work().id, drawings_in(window));
                window.press(COMMAND, if choice == 9 { Key::Z } else { Key::Y });
                // Only an undo within one world takes a drawing back.
                if window.get::<History>().work().id == work {
                    let after = drawings_in(window);
                    self.owed.retain(|row| after.contains(row) || !before.contains(row));
                }
            }
            11 => {
                window.get_mut::<Playback>().is_paused = false;
                window.play(3);
            }
            12 => {
                window.get_mut::<Playback>().is_paused = true;
                let first = window.get::<History>().span().map_or(0, |span| *span.start());
                window.get_mut::<Requests>().seek(first);
                window.frames(2);
            }
            13 => window.wait(9),
            14 => {
                // A tab is closed before it is opened again.
                self.tabs.remove(nth);
                self.tabs.insert(nth, tab(&self.files, TABS[nth]));
            }
            20 => window.click(&["Lab", "How sand falls", "Leave"]),
            _ => self.use_shelf(nth, choice),
        }
        format!("{choice} in tab {nth}")
    }

    fn use_shelf(&mut self, nth: usize, choice: u32) {
        let window = &mut self.tabs[nth];
        let mut entries = window.entries();
        if entries.is_empty() {
            return;
        }
        // The entries are sorted by name, because dates and ids differ from run to run.
        entries.sort_by(|one, other| one.label.name.cmp(&other.label.name));
        let entry = entries.swap_remove(self.dice.random_range(0..entries.len()));
        match choice {
            15 => window.ask(ShelfRequest::Copy(entry)),
            16 => {
                window.ask(ShelfRequest::Open(entry.clone()));
                let given_up = drawings_in(window);
                self.owed.retain(|row| !given_up.contains(row));
                window.ask(ShelfRequest::Delete(entry));
            }
            _ => window.ask(ShelfRequest::Open(entry)),
        }
    }
}

#[test]
fn after_any_steps_in_two_tabs_and_a_restart_each_drawing_can_be_had_back() {
    let seeds = std::env::var("SHOAL_MONKEY_SEEDS").map_or(6, |count| count.parse().unwrap());
    for seed in 0..seeds {
        let files = Arc::default();
        let mut monkey = Monkey {
            dice: Xoshiro256PlusPlus::seed_from_u64(seed),
            tabs: TABS.iter().map(|name| tab(&files, name)).collect(),
            files,
            next_row: 4,
            owed: Drawings::new(),
        };
        let steps: Vec<_> = (0..STEPS).map(|_| monkey.step()).collect();
        monkey.tabs.clear();

        let mut window = tab(&monkey.files, "later");
        let mut found = Drawings::new();
        for entry in window.entries() {
            window.ask(ShelfRequest::Open(entry));
            found.extend(drawings_in(&mut window));
        }
        let lost: Vec<_> = monkey.owed.difference(&found).collect();
        assert!(!monkey.owed.is_empty() && lost.is_empty(), "seed {seed} lost {lost:?}: {steps:?}");
    }
}
