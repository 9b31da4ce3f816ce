//! Hands egui's tree of controls to a screen reader, and its requests back to egui.

use std::collections::HashMap;

use bevy::prelude::*;
use bevy_egui::egui::accesskit::{NodeId, Role};
use bevy_egui::{EguiOutput, EguiPostUpdateSet};

pub(super) fn plugin(app: &mut App) {
    let before_it_is_sent = name_number_fields
        .after(EguiPostUpdateSet::ProcessOutput)
        .before(EguiPostUpdateSet::PostProcessOutput);
    app.add_systems(PostUpdate, before_it_is_sent);
    #[cfg(not(target_family = "wasm"))]
    app.add_systems(
        PreUpdate,
        desktop::connect
            // The requests come from a real window, which an app without winit lacks.
            .run_if(resource_exists::<Messages<bevy::a11y::ActionRequest>>)
            .after(bevy_egui::EguiPreUpdateSet::ProcessInput)
            .before(bevy_egui::EguiPreUpdateSet::BeginPass),
    );
}

/// egui gives the number beside a slider no name, and no way to give it one. Here it gets the slider's.
fn name_number_fields(mut output: Single<&mut EguiOutput>) {
    let Some(tree) = &mut output.platform_output.accesskit_update else { return };
    let nodes: HashMap<NodeId, _> = tree.nodes.iter().map(|(id, node)| (*id, node)).collect();
    let has_role = |id, role| nodes.get(id).is_some_and(|node| node.role() == role);
    let siblings = tree.nodes.iter().flat_map(|(_, parent)| parent.children().array_windows());
    let sliders: HashMap<_, _> = siblings
        .filter(|[slider, field]| {
            has_role(slider, Role::Slider) && has_role(field, Role::SpinButton)
        })
        .map(|[slider, field]| {
            (*field, nodes[slider].labelled_by().first().copied().unwrap_or(*slider))
        })
        .collect();
    for (id, node) in &mut tree.nodes {
        if let Some(&label) = sliders.get(id) {
            node.set_labelled_by([label]);
        }
    }
}

/// A browser has no AccessKit, so there `browser/announcer.rs` says what has the focus.
#[cfg(not(target_family = "wasm"))]
mod desktop {
    use bevy::a11y::{AccessibilityRequested, ActionRequest};
    use bevy::prelude::*;
    use bevy_egui::egui::Event;
    use bevy_egui::{EguiContext, EguiInput};

    pub(super) fn connect(
        is_wanted: Res<AccessibilityRequested>,
        mut requests: MessageReader<ActionRequest>,
        egui: Single<(&mut EguiContext, &mut EguiInput)>,
    ) {
        let (mut context, mut input) = egui.into_inner();
        if is_wanted.get() {
            context.get_mut().enable_accesskit();
        }
        input.0.events.extend(
            requests.read().map(|request| Event::AccessKitActionRequest(request.0.clone())),
        );
    }
}
