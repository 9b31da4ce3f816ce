//! Tells a screen reader what has the focus, and each new message. A canvas has no controls that it could read.

use bevy::prelude::*;
use bevy_egui::egui::Key;
use bevy_egui::egui::accesskit::{Role, Toggled, TreeUpdate};
use bevy_egui::{EguiOutput, EguiPostUpdateSet};

use super::host;
use crate::text::Language;
use crate::ui::shell::{InterfacePass, Localise, Notices, RootUi, Stage, chosen_language};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(InterfacePass, (start_at_first_tab, announce_messages).in_set(Stage::Commit))
        .add_systems(PostUpdate, announce_focus.in_set(EguiPostUpdateSet::PostProcessOutput));
}

/// The tree of controls takes time to build, so there is none until somebody uses the keyboard.
fn start_at_first_tab(root: Res<RootUi>) {
    if root.input(|input| input.key_pressed(Key::Tab)) {
        root.enable_accesskit();
    }
}

fn announce_messages(root: Res<RootUi>, notices: Res<Notices>, mut said: Local<String>) {
    let messages =
        notices.errors.iter().chain(&notices.news).map(|message| root.say(message.clone()));
    announce_once(messages.collect::<Vec<_>>().join(" "), &mut said);
}

fn announce_focus(world: &World, output: Single<&EguiOutput>, mut said: Local<String>) {
    let tree = output.platform_output.accesskit_update.as_ref();
    announce_once(
        tree.and_then(|tree| describe_focus(tree, chosen_language(world))).unwrap_or_default(),
        &mut said,
    );
}

fn announce_once(text: String, said: &mut String) {
    if text != *said && !text.is_empty() {
        host::announce(&text);
    }
    *said = text;
}

/// The name, the kind and the state of the control that has the focus.
fn describe_focus(tree: &TreeUpdate, language: Language) -> Option<String> {
    let node = |id| tree.nodes.iter().find(|(own, _)| *own == id).map(|(_, node)| node);
    let control = node(tree.focus)?;
    let label = control.labelled_by().first().and_then(|&id| node(id));
    let name = control.label().or(label.and_then(|it| it.label().or(it.value())))?;
    let kind = match control.role() {
        Role::Slider | Role::SpinButton => Some("reader-number"),
        Role::TextInput => Some("reader-text"),
        Role::Button | Role::ComboBox => Some("reader-button"),
        Role::CheckBox | Role::RadioButton => Some("reader-tick"),
        _ => None,
    };
    let state = (control.toggled() == Some(Toggled::True)).then_some("reader-on");
    let value = control
        .value()
        .map(str::to_owned)
        .or(control.numeric_value().map(|it| (it as f32).to_string()));
    let words = kind.into_iter().chain(state).map(|id| language.say(id));
    Some([name.to_owned()].into_iter().chain(words).chain(value).collect::<Vec<_>>().join(", "))
}
