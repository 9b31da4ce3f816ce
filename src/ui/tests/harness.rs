//! A window for tests to click on, type into and read.

use std::path::Path;
use std::time::Duration;

use bevy::camera::RenderTargetInfo;
use bevy::ecs::component::Mutable;
use bevy::input::keyboard::{self, KeyboardInput};
use bevy::input::touch::TouchPhase;
use bevy::input::{ButtonState, InputPlugin};
use bevy::prelude::*;
use bevy::time::{TimePlugin, TimeUpdateStrategy};
use bevy_egui::egui::accesskit::Role;
use bevy_egui::egui::mutex::Mutex;
use bevy_egui::egui::{self, Event, Key, Modifiers, PointerButton, Pos2};
use bevy_egui::input::{EguiFileDragAndDropMessage, EguiInputEvent};
use bevy_egui::{EguiContext, EguiOutput, PrimaryEguiContext};
use egui_kittest::Node;
use egui_kittest::kittest::{self, Queryable};

use crate::scene::Settings;
use crate::testing::Tank;
use crate::text::Language;
use crate::tick::{Checksum, Clock};
use crate::ui::canvas::Canvas;
use crate::ui::files::{FileChosen, FilePurpose};
use crate::ui::session::PlayerSettings;
use crate::ui::shell::{Appearance, Drawer, SystemLanguage};
use crate::ui::storage::Storage;
use crate::ui::storage::testing::Threadless;
use crate::ui::title_plugin;
use crate::{InterfacePlugin, Scene, SimulationPlugin};

pub(super) const PLAIN: Modifiers = Modifiers::NONE;
pub(super) const COMMAND: Modifiers = Modifiers::COMMAND;

/// The length of a frame. It is shorter than any scene's tick, so that the world moves only in
/// [`TestWindow::play`].
const FRAME: Duration = Duration::from_millis(5);

pub(super) struct TestWindow {
    pub app: App,
    /// The camera entity, which holds the egui context.
    camera: Entity,
    widgets: Option<kittest::State>,
    /// The events that clicks on widgets have queued. Each is sent in a frame of its own.
    queued_events: Mutex<Vec<Event>>,
}

impl TestWindow {
    pub(super) fn open(scene: &str) -> Self {
        Self::sized(scene, [1280.0, 900.0], 1.0)
    }

    pub(super) fn sized(scene: &str, size: [f32; 2], scale: f32) -> Self {
        let storage = Storage::new(Threadless::on_disk(None));
        Self::start(
            Self::app(Scene::open(scene, &["view.run_up=0"]).unwrap(), storage),
            size,
            scale,
        )
    }

    /// Opens an empty world with the thinnest brush selected.
    pub(super) fn sketchpad(data_folder: Option<&Path>) -> Self {
        Self::sketchpad_on(Storage::new(Threadless::on_disk(data_folder)))
    }

    pub(super) fn sketchpad_on(storage: Storage) -> Self {
        Self::of(Self::app(
            Scene::open("classic-sand", &["tools.brush_extent=1"]).unwrap(),
            storage,
        ))
    }

    /// Opens a world of 100 x 100 cells, with water 60 cells deep.
    pub(super) fn pool(is_fluid_on: bool) -> Self {
        let scene = format!(
            "world = {{ width = 100, height = 100 }}
            sand.gravity = 0.06
            fluid.enabled = {is_fluid_on}
            paint = [{{ material = 'water', rect = [0, 0, 100, 60] }}]"
        );
        let storage = Storage::new(Threadless::on_disk(None));
        Self::of(Self::app(Scene::from_toml(&scene).unwrap(), storage))
    }

    pub(super) fn app(scene: Scene, storage: Storage) -> App {
        let mut app = App::new();
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, AssetPlugin::default()))
            .add_plugins((InputPlugin, WindowPlugin::default(), bevy::a11y::AccessibilityPlugin))
            .add_message::<bevy::a11y::ActionRequest>()
            .init_asset::<Shader>()
            .init_asset::<Image>()
            .insert_resource(TimeUpdateStrategy::ManualDuration(FRAME))
            .insert_resource(storage)
            .insert_resource(SystemLanguage(Language::English))
            .add_plugins((SimulationPlugin::new(scene), InterfacePlugin::default(), title_plugin));
        app
    }

    pub(super) fn of(app: App) -> Self {
        Self::start(app, [1280.0, 900.0], 1.0)
    }

    pub(super) fn start(mut app: App, size: [f32; 2], scale: f32) -> Self {
        app.finish();
        app.cleanup();
        app.update();
        let world = app.world_mut();
        let mut cameras = world.query_filtered::<(Entity, &mut Camera), With<PrimaryEguiContext>>();
        let (entity, mut camera) = cameras.single_mut(world).unwrap();
        // The renderer would fill this in.
        let physical_size = (Vec2::from(size) * scale).as_uvec2();
        camera.computed.target_info = Some(RenderTargetInfo { physical_size, scale_factor: scale });

        let mut window = Self { app, camera: entity, widgets: None, queued_events: default() };
        window.set_pointer_inside(true);
        window.context().enable_accesskit();
        window.frames(2);
        window.context().all_styles_mut(|style| {
            style.animation_time = 0.0;
            style.scroll_animation = egui::style::ScrollAnimation::none();
        });
        window.frames(2);
        window
    }

    pub(super) fn set_pointer_inside(&mut self, is_inside: bool) {
        let world = self.app.world_mut();
        let mut window = world.query::<&mut Window>().single_mut(world).unwrap();
        window.set_cursor_position(is_inside.then_some(Vec2::ONE));
    }

    pub(super) fn context(&mut self) -> egui::Context {
        self.app.world_mut().get_mut::<EguiContext>(self.camera).unwrap().get_mut().clone()
    }

    fn update(&mut self) {
        self.app.update();
        let mut fixed = self.get_mut::<Time<Fixed>>();
        let overstep = fixed.overstep();
        fixed.discard_overstep(overstep);
        let mut output = self.app.world_mut().get_mut::<EguiOutput>(self.camera).unwrap();
        let update = output.platform_output.accesskit_update.take().unwrap();
        match &mut self.widgets {
            Some(widgets) => widgets.update(update),
            None => self.widgets = Some(kittest::State::new(update)),
        }
    }

    fn queue(&mut self, event: Event) {
        self.app.world_mut().write_message(EguiInputEvent { context: self.camera, event });
    }

    pub(super) fn frames(&mut self, count: usize) {
        let queued = std::mem::take(&mut *self.queued_events.lock());
        for event in queued {
            self.queue(event);
            self.update();
        }
        (0..count).for_each(|_| self.update());
    }

    /// Runs this many ticks, with one frame for each.
    pub(super) fn play(&mut self, ticks: u64) -> &mut Self {
        let last = self.get::<Clock>().tick + ticks;
        for _ in 0..ticks {
            let mut fixed = self.get_mut::<Time<Fixed>>();
            let timestep = fixed.timestep();
            fixed.accumulate_overstep(timestep);
            self.update();
        }
        assert_eq!(self.get::<Clock>().tick, last);
        self.update();
        self
    }

    /// Sends some events, and runs a few ticks within the next frame.
    pub(super) fn slow_frame(&mut self, events: impl IntoIterator<Item = Event>, ticks: u64) {
        self.send(events);
        let last = self.get::<Clock>().tick + ticks;
        // A busy machine drops the ticks that do not fit in the frame.
        while let due @ 1.. = last - self.get::<Clock>().tick {
            let mut fixed = self.get_mut::<Time<Fixed>>();
            let timestep = fixed.timestep();
            fixed.accumulate_overstep(timestep * due as u32);
            self.update();
        }
    }

    /// Lets time pass for the autosave, but not for the world.
    pub(super) fn wait(&mut self, seconds: u64) {
        self.get_mut::<Time<Real>>().advance_by(Duration::from_secs(seconds));
        self.finish_jobs();
    }

    pub(super) fn finish_jobs(&mut self) {
        self.frames(1);
        while self.get::<Storage>().is_busy() {
            self.update();
        }
        self.frames(2);
    }

    /// Sends some events, which all arrive within one frame.
    pub(super) fn send(&mut self, events: impl IntoIterator<Item = Event>) {
        events.into_iter().for_each(|event| self.queue(event));
        self.frames(2);
    }

    pub(super) fn press(&mut self, modifiers: Modifiers, key: Key) {
        let up = Event::Key { key, physical_key: None, pressed: false, repeat: false, modifiers };
        self.send([key_down(modifiers, key), up]);
    }

    pub(super) fn with_drawer(mut self, page: Drawer) -> Self {
        self.get_mut::<Appearance>().drawer = Some(page);
        self.frames(3);
        self
    }

    /// Finds the last widget with exactly this label, or else the one whose label contains it.
    pub(super) fn widget<'a>(&'a self, label: &'a str) -> Node<'a> {
        self.query_all_by_label(label).last().unwrap_or_else(|| self.get_by_label_contains(label))
    }

    /// Clicks each widget in turn.
    pub(super) fn click(&mut self, labels: &[&str]) {
        for label in labels {
            self.widget(label).click();
            self.frames(3);
        }
    }

    /// Drags the pointer from one cell to another, with the left button down.
    pub(super) fn drag(&mut self, from: [i32; 2], to: [i32; 2]) {
        let [from, to] = [from, to].map(|[x, y]| self.cell(x, y));
        self.send([Event::PointerMoved(from), button(from, true)]);
        self.send([Event::PointerMoved(to), button(to, false)]);
    }

    pub(super) fn drag_slider_to_its_end(&mut self, key: &str) {
        let rail = self.get_by_role_and_label(Role::Slider, key).rect();
        self.send([Event::PointerMoved(rail.center())]);
        self.send([button(rail.center(), true)]);
        self.send([Event::PointerMoved(rail.right_center())]);
        self.send([button(rail.right_center(), false)]);
    }

    fn window(&mut self) -> Entity {
        let world = self.app.world_mut();
        world.query_filtered::<Entity, With<Window>>().single(world).unwrap()
    }

    pub(super) fn title(&mut self) -> String {
        let window = self.window();
        self.app.world().get::<Window>(window).unwrap().title.clone()
    }

    /// Reports a finger as a touch screen does, and runs a frame.
    pub(super) fn touch(&mut self, id: u64, phase: TouchPhase, place: Pos2) {
        let position = Vec2::new(place.x, place.y) * self.context().zoom_factor();
        let window = self.window();
        self.app.world_mut().write_message(TouchInput { phase, position, window, force: None, id });
        self.frames(1);
    }

    /// Puts one finger down at the first place, moves it through the others, and lifts it.
    pub(super) fn swipe(&mut self, places: &[Pos2]) {
        self.touch(1, TouchPhase::Started, places[0]);
        places[1..].iter().for_each(|&place| self.touch(1, TouchPhase::Moved, place));
        self.touch(1, TouchPhase::Ended, places[places.len() - 1]);
        self.frames(3);
    }

    /// Taps each widget in turn, which has to be on the screen.
    pub(super) fn tap(&mut self, labels: &[&str]) {
        for label in labels {
            let place = self.widget(label).rect().center();
            assert!(self.context().content_rect().contains(place), "{label} is at {place}");
            self.swipe(&[place]);
        }
    }

    /// Reports keys going down or up as a keyboard does, all within one frame.
    pub(super) fn strike(&mut self, keys: &[(KeyCode, keyboard::Key, bool)]) {
        let window = self.window();
        for (key_code, logical_key, is_down) in keys.iter().cloned() {
            let state = if is_down { ButtonState::Pressed } else { ButtonState::Released };
            let input =
                KeyboardInput { key_code, logical_key, state, text: None, repeat: false, window };
            self.app.world_mut().write_message(input);
        }
        self.frames(2);
    }

    /// Types through an input method: each draft in turn, of which the last is committed.
    pub(super) fn compose(&mut self, drafts: &[&str]) {
        let window = self.window();
        for &draft in drafts {
            self.app.world_mut().write_message(Ime::Preedit {
                window,
                value: draft.into(),
                cursor: None,
            });
            self.frames(2);
        }
        self.app
            .world_mut()
            .write_message(Ime::Commit { window, value: drafts[drafts.len() - 1].into() });
        self.frames(2);
    }

    pub(super) fn drop_file(&mut self, path: &Path) {
        let message =
            FileDragAndDrop::DroppedFile { window: Entity::PLACEHOLDER, path_buf: path.into() };
        self.app
            .world_mut()
            .write_message(EguiFileDragAndDropMessage { context: self.camera, message });
        self.finish_jobs();
    }

    /// Does what the file dialog does when it is answered.
    pub(super) fn choose_file(&mut self, purpose: FilePurpose, path: impl AsRef<Path>) {
        self.trigger(FileChosen { purpose, path: path.as_ref().into() });
        self.finish_jobs();
    }

    pub(super) fn trigger<'a>(&mut self, event: impl bevy::prelude::Event<Trigger<'a>: Default>) {
        self.app.world_mut().trigger(event);
        self.app.world_mut().flush();
    }

    pub(super) fn get<R: Resource>(&self) -> &R {
        self.app.world().resource()
    }

    pub(super) fn get_mut<R: Resource<Mutability = Mutable>>(&mut self) -> Mut<'_, R> {
        self.app.world_mut().resource_mut()
    }

    /// The settings that the world has.
    pub(super) fn settings(&self) -> Settings {
        *self.get()
    }

    /// The settings that the panel shows.
    pub(super) fn chosen(&mut self) -> &mut Settings {
        &mut self.get_mut::<PlayerSettings>().into_inner().chosen
    }

    /// The rectangle that the whole world covers on the screen.
    pub(super) fn picture(&self) -> egui::Rect {
        self.get::<Canvas>().viewport.rect
    }

    /// The middle of a cell of a 100 x 100 world, on the screen.
    pub(super) fn cell(&self, x: i32, y: i32) -> Pos2 {
        let picture = self.picture();
        picture.left_bottom() + egui::vec2(x as f32 + 0.5, -y as f32 - 0.5) * picture.size() / 100.0
    }

    /// Lends the app's world to a [`Tank`], so that a test can use the tank's queries on it.
    pub(super) fn read<T>(&mut self, question: impl FnOnce(&Tank) -> T) -> T {
        let mut tank = Tank::new("");
        std::mem::swap(self.app.world_mut(), &mut tank.world);
        let answer = question(&tank);
        std::mem::swap(self.app.world_mut(), &mut tank.world);
        answer
    }

    pub(super) fn count(&mut self, material: &str) -> u64 {
        self.read(|tank| tank.count(material))
    }

    pub(super) fn places_of(&mut self, material: &str) -> Vec<IVec2> {
        self.read(|tank| tank.places_of(material))
    }

    pub(super) fn checksum(&self) -> u64 {
        Checksum::of(self.app.world())
    }
}

impl<'tree, 'node: 'tree> Queryable<'tree, 'node, Node<'tree>> for TestWindow {
    fn queryable_node(&'node self) -> Node<'tree> {
        let scale = self.app.world().get::<EguiOutput>(self.camera).unwrap().pixels_per_point;
        Node::new(self.widgets.as_ref().unwrap().root(), &self.queued_events, scale)
    }
}

pub(super) fn button(pos: Pos2, pressed: bool) -> Event {
    Event::PointerButton { pos, button: PointerButton::Primary, pressed, modifiers: PLAIN }
}

pub(super) fn key_down(modifiers: Modifiers, key: Key) -> Event {
    Event::Key { key, physical_key: None, pressed: true, repeat: false, modifiers }
}
