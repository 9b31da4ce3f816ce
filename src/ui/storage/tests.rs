//! Jobs on the desktop platform.

use std::fs;
use std::sync::mpsc;

use super::*;

#[derive(Resource, Default)]
struct Delivered(Vec<u32>);

fn desktop_world() -> World {
    let mut world = World::new();
    world.init_resource::<Delivered>();
    world.insert_resource(Storage::new(Desktop::new(None)));
    world
}

fn note(result: u32, world: &mut World) {
    world.resource_mut::<Delivered>().0.push(result);
}

#[test]
fn writes_finish_in_order_even_after_one_has_panicked() {
    let mut world = desktop_world();
    for nth in 0..20 {
        let work = move |_: &dyn Files| if nth == 7 { panic!("on purpose") } else { nth };
        world.resource::<Storage>().spawn(Queue::Write, work, note);
    }
    assert!(world.resource::<Storage>().is_busy());
    finish_writes(&mut world);
    assert_eq!(world.resource::<Delivered>().0, Vec::from_iter((0..7).chain(8..20)));
    assert!(!world.resource::<Storage>().is_busy());
}

#[test]
fn a_sliced_job_is_called_until_it_has_a_result() {
    let mut world = desktop_world();
    let mut slices = 0;
    let slice = move |_: &dyn Files| {
        slices += 1;
        (slices == 5).then_some(slices)
    };
    world.resource::<Storage>().spawn_sliced(Queue::Compute, slice, note);
    while world.resource::<Storage>().is_busy() {
        deliver_results(&mut world);
    }
    assert_eq!(world.resource::<Delivered>().0, [5]);
}

#[test]
fn dropping_the_storage_waits_for_writes_but_not_for_a_read_that_hangs() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("late.txt");
    let storage = Storage::new(Desktop::new(None));
    let (_never_sent, hang) = mpsc::channel::<()>();
    storage.spawn(Queue::Read, move |_| hang.recv(), |_, _| {});
    let name = path.clone();
    let write = move |files: &dyn Files| files.write(&name, &mut |out| out.write_all(b"kept"));
    storage.spawn(Queue::Write, write, |_, _| {});
    drop(storage);
    assert_eq!(fs::read(path).unwrap(), b"kept");
}
