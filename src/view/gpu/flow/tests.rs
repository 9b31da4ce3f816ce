//! Tests what is drawn of the flow in small running worlds, without a GPU.

use bevy::prelude::*;

use super::FlowPicture;
use super::sprite::{Shape, Sprite};
use crate::scene::{FlowOverlay, Settings};
use crate::view::WorldView;
use crate::view::look::Sight;
use crate::{Scene, Simulation};

const TANK: &str = "[[paint]]\nmaterial = 'water'\nrect = [0, 0, 128, 96]\n";
const PUMP: &str = "[[pump]]\nrect = [8, 8, 12, 40]\nvelocity = [0.6, 0.0]\n";
const DAM: &str = "[[paint]]\nmaterial = 'water'\nrect = [0, 0, 40, 100]\n";

/// A world of 128 × 128 cells, and its picture at four pixels to a cell.
struct Fixture {
    simulation: Simulation,
    view: WorldView,
    picture: FlowPicture,
    tick: u32,
}

impl Fixture {
    fn new(tables: &str) -> Self {
        let head =
            "world = { width = 128, height = 128 }\nsand.gravity = 0.06\nfluid.enabled = true";
        let scene = Scene::from_toml(&format!("{head}\n{tables}")).unwrap();
        let cells = Rect::new(0.0, 0.0, 128.0, 128.0);
        let view = WorldView { rect: Rect::new(0.0, 0.0, 512.0, 512.0), cells, ..default() };
        Self { simulation: Simulation::new(&scene), view, picture: default(), tick: 0 }
    }

    fn settings(&mut self) -> Mut<'_, Settings> {
        self.simulation.world.resource_mut()
    }

    fn draw(&mut self) {
        let world = &self.simulation.world;
        let settings = world.resource();
        let sight = Sight::new(
            world.resource(),
            world.resource(),
            world.resource(),
            world.resource(),
            settings,
            self.view.cells,
            self.view.pixels_per_cell(),
        );
        self.picture.update(
            &sight,
            self.view.is_lit(settings),
            settings,
            world.resource(),
            self.tick.into(),
        );
    }

    fn play(&mut self, ticks: u32) {
        for _ in 0..ticks {
            self.simulation.tick();
            self.tick += 1;
            self.draw();
        }
    }

    fn sprites(&self, shape: Shape) -> Vec<Sprite> {
        let sprites = self.picture.sprites.iter().copied();
        sprites.filter(|sprite| sprite.look as u8 == shape as u8).collect()
    }

    /// The depth of water that the pressure overlay shows at a cell.
    fn head_at(&self, x: i32, y: i32) -> f32 {
        let map = &self.picture.overlay;
        f32::from(map.texels[(y / 4 * map.size.x + x / 4) as usize][0]) / 255.0 * 128.0
    }
}

#[test]
fn still_water_has_nothing_drawn_over_it() {
    let mut fixture = Fixture::new(TANK);
    fixture.play(30);
    assert_eq!(fixture.picture.sprites, []);
    assert!(fixture.picture.overlay.texels.is_empty());
}

#[test]
fn specks_travel_with_the_current_and_stop_in_a_pause() {
    let mut fixture = Fixture::new(&format!("{TANK}{PUMP}"));
    fixture.play(100);
    let before = fixture.sprites(Shape::Speck);
    fixture.draw();
    assert_eq!(fixture.sprites(Shape::Speck), before);

    fixture.play(1);
    let after = fixture.sprites(Shape::Speck);
    let pump = Rect::new(10.0, 12.0, 18.0, 44.0);
    let in_pump: Vec<_> = before.iter().filter(|speck| pump.contains(speck.centre)).collect();
    assert!(!in_pump.is_empty());
    let has_moved = |speck: &&Sprite| {
        after.iter().any(|it| it.centre.distance(speck.centre + Vec2::new(0.6, 0.0)) < 0.1)
    };
    assert!(in_pump.iter().all(|speck| has_moved(speck) || speck.amount < 0.1));
}

#[test]
fn only_what_is_in_sight_is_held() {
    let mut fixture = Fixture::new(&format!("{TANK}{PUMP}"));
    fixture.play(40);
    fixture.view.cells = Rect::new(32.0, 0.0, 96.0, 64.0);
    fixture.play(1);
    assert!(!fixture.picture.sprites.is_empty());
    assert!(fixture.picture.sprites.iter().all(|it| fixture.view.cells.contains(it.centre)));
}

#[test]
fn a_breaking_dam_foams_and_a_gentle_current_does_not() {
    let mut dam = Fixture::new(DAM);
    dam.play(60);
    assert!(dam.sprites(Shape::Foam).len() > 30);
    let mut tank = Fixture::new(&format!("{TANK}{}", PUMP.replace("0.6", "0.2")));
    tank.play(60);
    assert_eq!(tank.sprites(Shape::Foam), []);
}

#[test]
fn only_a_strong_wind_has_streaks() {
    let streaks = |speed| {
        let mut fixture = Fixture::new(&PUMP.replace("0.6", speed));
        fixture.play(60);
        fixture.sprites(Shape::Streak).len()
    };
    assert_eq!(streaks("0.15"), 0);
    assert!(streaks("3.0") > 10);
}

#[test]
fn a_rewind_or_switching_the_fluid_off_clears_the_picture() {
    let mut fixture = Fixture::new(DAM);
    fixture.play(40);
    fixture.tick = 20;
    fixture.draw();
    assert_eq!(fixture.picture.sprites, []);

    fixture.play(10);
    assert!(!fixture.picture.sprites.is_empty());
    fixture.settings().fluid.enabled = false;
    fixture.draw();
    assert_eq!(fixture.picture.sprites, []);
}

#[test]
fn kelp_leans_downstream_from_its_root_in_one_piece_with_its_crown() {
    let kelp = "[[material]]\nname = 'kelp'\ngrowth = { height = 0, crown = 'coral' }\n\
        [[paint]]\nmaterial = 'kelp'\nrect = [40, 0, 1, 40]\n\
        [[paint]]\nmaterial = 'coral'\nrect = [40, 40, 1, 1]\n\
        [[paint]]\nmaterial = 'stone'\nrect = [100, 0, 4, 4]\n";
    let mut fixture = Fixture::new(&format!("{TANK}{PUMP}{kelp}"));
    fixture.play(100);
    assert!(fixture.picture.draws_plants());
    let stem: Vec<_> = fixture.sprites(Shape::Plant).iter().map(|it| it.centre).collect();
    assert_eq!(stem.len(), 41);
    assert_eq!(stem[0], Vec2::new(40.5, 0.5));
    assert!(stem[40].x > 46.0, "{}", stem[40]);
    for pair in stem.windows(2) {
        assert!((pair[0].distance(pair[1]) - 1.0).abs() < 1e-3, "{pair:?}");
    }
}

#[test]
fn sleeping_liquid_shows_the_pressure_of_its_own_surface_also_under_a_roof() {
    let vessels = "[[paint]]\nmaterial = 'stone'\nrect = [32, 32, 32, 96]\n\
        [[paint]]\nmaterial = 'stone'\nrect = [64, 0, 1, 128]\n\
        [[paint]]\nmaterial = 'empty'\nrect = [65, 48, 63, 80]\n";
    let mut fixture = Fixture::new(&format!("{TANK}{vessels}"));
    fixture.settings().view.flow = FlowOverlay::Pressure;
    fixture.draw();
    for (x, depth) in [(10, 86.0), (50, 86.0), (100, 38.0)] {
        assert!((fixture.head_at(x, 10) - depth).abs() < 1.0, "{}", fixture.head_at(x, 10));
    }
}

#[test]
fn liquid_shows_the_same_pressure_awake_as_asleep() {
    let mut fixture = Fixture::new(&format!("{TANK}{}", PUMP.replace("0.6", "0.05")));
    fixture.settings().view.flow = FlowOverlay::Pressure;
    fixture.play(20);
    assert!((fixture.head_at(40, 10) - 86.0).abs() < 3.0, "{}", fixture.head_at(40, 10));
}

#[test]
fn the_velocity_overlay_has_arrows_that_point_with_the_flow() {
    let mut fixture = Fixture::new(&format!("{TANK}{PUMP}"));
    fixture.settings().view.flow = FlowOverlay::Velocity;
    fixture.play(20);
    let arrows = fixture.sprites(Shape::Arrow);
    let in_pump = arrows.iter().find(|it| it.centre == Vec2::new(10.0, 26.0)).unwrap();
    assert!(in_pump.heading.x > 0.99);
    assert_eq!(fixture.sprites(Shape::Pump)[0].heading, Vec2::X);
}

#[test]
fn the_overlay_of_a_large_world_stays_small() {
    let mut fixture = Fixture::new("");
    let world = &mut fixture.simulation.world;
    let materials = world.resource::<crate::sand::Materials>().clone();
    world.resource_mut::<crate::sand::Grid>().reset(UVec2::new(4000, 1000), &materials);
    fixture.view.cells = Rect::new(-50.0, -50.0, 4050.0, 4050.0);
    fixture.settings().view.flow = FlowOverlay::Velocity;
    fixture.draw();
    assert_eq!(fixture.picture.overlay.size, IVec2::new(250, 63));
}
