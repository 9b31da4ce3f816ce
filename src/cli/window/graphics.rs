//! Chooses the graphics API: the platform's own, or else OpenGL.

use std::sync::Arc;

use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::renderer::{
    RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper,
};
use bevy::render::settings::{RenderCreation, WgpuSettings};
use bevy::tasks::block_on;
use bevy::winit::DisplayHandleWrapper;
use wgpu::{Adapter, Backends, DeviceDescriptor, DeviceType, Instance, InstanceDescriptor};
use winit::event_loop::OwnedDisplayHandle;

/// Takes the place of Bevy's `RenderPlugin`, which gives its OpenGL backend no display handle and
/// so cannot draw with OpenGL.
pub(super) struct GraphicsPlugin;

impl Plugin for GraphicsPlugin {
    fn build(&self, app: &mut App) {
        let allowed = Backends::from_env().unwrap_or(Backends::all());
        let backends = allowed & Backends::PRIMARY;
        let native_is_hardware = find(backends, None).map(|(_, adapter)| is_hardware(&adapter));
        // An old card with only OpenGL is far faster than Vulkan in software.
        let open_gl = (native_is_hardware != Some(true))
            .then(|| find(allowed & Backends::GL, display(app)))
            .flatten()
            .filter(|(_, adapter)| native_is_hardware.is_none() || is_hardware(adapter));
        let render_creation = open_gl
            .and_then(start)
            .unwrap_or_else(|| WgpuSettings { backends: Some(backends), ..default() }.into());
        app.add_plugins(RenderPlugin { render_creation, ..default() });
    }
}

/// The handle of the display, or `None` until winit has connected to a desktop.
pub(super) fn display(app: &App) -> Option<OwnedDisplayHandle> {
    app.world().get_resource::<DisplayHandleWrapper>().map(|display| display.0.clone())
}

fn find(backends: Backends, display: Option<OwnedDisplayHandle>) -> Option<(Instance, Adapter)> {
    let descriptor = match display {
        Some(display) => InstanceDescriptor::new_with_display_handle(Box::new(display)),
        None => InstanceDescriptor::new_without_display_handle(),
    };
    let instance = Instance::new(InstanceDescriptor { backends, ..descriptor });
    let adapter = block_on(instance.request_adapter(&default())).ok()?;
    Some((instance, adapter))
}

fn is_hardware(adapter: &Adapter) -> bool {
    adapter.get_info().device_type != DeviceType::Cpu
}

fn start((instance, adapter): (Instance, Adapter)) -> Option<RenderCreation> {
    let wanted = DeviceDescriptor { required_limits: adapter.limits(), ..default() };
    let (device, queue) = block_on(adapter.request_device(&wanted)).ok()?;
    Some(RenderCreation::manual(
        device.into(),
        RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        RenderAdapterInfo(WgpuWrapper::new(adapter.get_info())),
        RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        RenderInstance(Arc::new(WgpuWrapper::new(instance))),
    ))
}
