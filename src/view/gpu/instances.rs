//! A GPU buffer of instances that is written afresh in each frame.

use bevy::render::render_resource::{Buffer, BufferDescriptor, BufferSize, BufferUsages};
use bevy::render::renderer::{RenderDevice, RenderQueue};

#[derive(Default)]
pub(super) struct InstanceBuffer {
    pub buffer: Option<Buffer>,
    pub count: u32,
}

impl InstanceBuffer {
    /// Writes some lists of instances, one after the other. It grows to fit, and never shrinks.
    pub(super) fn write<'a, T: bytemuck::Pod>(
        &mut self,
        device: &RenderDevice,
        queue: &RenderQueue,
        label: &str,
        parts: impl Iterator<Item = &'a [T]> + Clone,
    ) {
        self.count = parts.clone().map(<[T]>::len).sum::<usize>() as u32;
        let size = u64::from(self.count) * size_of::<T>() as u64;
        self.buffer.take_if(|buffer| buffer.size() < size);
        let buffer = self.buffer.get_or_insert_with(|| {
            device.create_buffer(&BufferDescriptor {
                label: Some(label),
                size: size.max(4096).next_power_of_two(),
                usage: BufferUsages::VERTEX | BufferUsages::COPY_DST,
                mapped_at_creation: false,
            })
        });
        let staged =
            BufferSize::new(size).and_then(|size| queue.write_buffer_with(buffer, 0, size));
        let Some(mut staged) = staged else { return };
        let mut start = 0;
        for bytes in parts.map(bytemuck::cast_slice::<T, u8>) {
            staged.slice(start..start + bytes.len()).copy_from_slice(bytes);
            start += bytes.len();
        }
    }
}
