//! The keys of a `[[species]]` and of its rules. `docs/fish.md` says what each means.

use super::Effect::Ignored;
use super::FormGroup::{Direction, Life, Main, Preference};
use super::{Field, Key, Keyed};
use crate::flock::{MAX_FISH, Rule, Species, Traits};
use crate::life::lifespan_of;
use crate::scene::SliderScale;

type SpeciesKey = Key<Species>;
type RuleKey = Key<Rule>;

/// A multiple of one of the flock's values, or a weight.
const FACTOR: SliderScale = SliderScale::new(0.0, 100.0).slider(0.0, 5.0);

impl Keyed for Species {
    const TABLE: &'static str = "species";
    const KEYS: &'static [Key<Self>] = &[
        SpeciesKey::without_field("name"),
        SpeciesKey::new("description", |s| Field::Text(&mut s.description)).in_form(Main),
        SpeciesKey::new("colours", |s| Field::FishColours(&mut s.colours)).in_form(Main),
        SpeciesKey::new("height", |s| Field::Number(&mut s.height, SliderScale::new(0.3, 3.0)))
            .in_form(Main),
        SpeciesKey::new("stripes", |s| Field::Count(&mut s.stripes, SliderScale::new(0.0, 8.0)))
            .in_form(Main),
        SpeciesKey::new("glow", |s| Field::Number(&mut s.glow, SliderScale::new(0.0, 1.0)))
            .omitted_at_default()
            .in_form(Main),
        SpeciesKey::new("size", |s| {
            Field::Number(&mut s.size, SliderScale::new(0.1, 20.0).logarithmic())
        })
        .in_form(Main),
        SpeciesKey::new("speed", |s| Field::Number(&mut s.speed, FACTOR.slider(0.0, 4.0)))
            .in_form(Main),
        SpeciesKey::new("separation", |s| Field::Rule(&mut s.separation)),
        SpeciesKey::new("alignment", |s| Field::Rule(&mut s.alignment)),
        SpeciesKey::new("cohesion", |s| Field::Rule(&mut s.cohesion)),
        SpeciesKey::new("fear", |s| Field::Rule(&mut s.fear))
            .effect(|s| Ignored("a hunter fears nothing").when(s.hunts))
            .omitted_at_default(),
        SpeciesKey::new("direction", |s| Field::Direction(&mut s.direction))
            .effect(|s| Ignored("it needs a `preference` above 0").when(s.preference == 0.0))
            .omitted_at_default()
            .in_form(Direction),
        SpeciesKey::new("preference", |s| Field::Number(&mut s.preference, FACTOR))
            .omitted_at_default()
            .in_form(Preference),
        SpeciesKey::new("hunts", |s| Field::Flag(&mut s.hunts)).in_form(Main),
        SpeciesKey::new("volts", |s| Field::Number(&mut s.volts, SliderScale::new(0.0, 1000.0)))
            .effect(|s| Ignored("only a hunter discharges").when(!s.hunts))
            .omitted_at_default()
            .in_form(Main),
        SpeciesKey::new("sociability", |s| {
            let [limits, ..] = Traits::LIMITS;
            let scale = SliderScale::new((*limits.start()).into(), (*limits.end()).into());
            Field::Number(&mut s.sociability, scale)
        })
        .omitted_at_default()
        .in_form(Life),
        SpeciesKey::new("lifespan", |s| {
            let usual = lifespan_of(s);
            Field::Optional { value: &mut s.lifespan, limits: 100.0..=1e9, usual }
        })
        .in_form(Life),
        SpeciesKey::new("breeds", |s| Field::Flag(&mut s.breeds))
            .omitted_at_default()
            .in_form(Life),
        SpeciesKey::new("share", |s| Field::Number(&mut s.share, SliderScale::new(0.0, 1e6))),
        SpeciesKey::new("count", |s| {
            Field::Count(&mut s.count, SliderScale::new(0.0, MAX_FISH.into()))
        }),
    ];

    fn with_defaults() -> Self {
        Self::named("")
    }
}

impl Keyed for Rule {
    const TABLE: &'static str = "rule";
    const KEYS: &'static [Key<Self>] = &[
        RuleKey::new("radius", |r| Field::Number(&mut r.radius, FACTOR)).in_form(Main),
        RuleKey::new("weight", |r| Field::Number(&mut r.weight, FACTOR)).in_form(Main),
    ];

    fn with_defaults() -> Self {
        Species::with_defaults().separation
    }
}
