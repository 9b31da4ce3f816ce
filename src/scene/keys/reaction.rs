//! The keys of a `[[reaction]]`. `docs/materials.md` says what each means.

use bevy::math::IVec2;

use super::FormGroup::Main;
use super::{Effect, Field, Key, Keyed};
use crate::sand::{Heat, MAX_STEPS, Reaction};
use crate::scene::SliderScale;
use crate::scene::setting::Named;

type ReactionKey = Key<Reaction>;

impl Keyed for Reaction {
    const TABLE: &'static str = "reaction";
    const KEYS: &'static [Key<Self>] = &[
        ReactionKey::without_field("material"),
        ReactionKey::new("touching", |r| Field::MaterialSet(&mut r.touching)).in_form(Main),
        ReactionKey::without_field("except"),
        ReactionKey::new("side", |r| Field::Choice(&mut r.side))
            .effect(needs_touching)
            .omitted_at_default()
            .in_form(Main),
        ReactionKey::new("above", |r| degrees(&mut r.above, 100.0)).in_form(Main),
        ReactionKey::new("below", |r| degrees(&mut r.below, 0.0)).in_form(Main),
        ReactionKey::new("chance", |r| {
            let scale = SliderScale::new(0.0, 1.0).slider(0.0001, 1.0).logarithmic();
            Field::Number(&mut r.chance, scale)
        })
        .in_form(Main),
        ReactionKey::new("becomes", |r| Field::OptionalMaterial(&mut r.becomes)).in_form(Main),
        ReactionKey::new("other_becomes", |r| Field::OptionalMaterial(&mut r.other_becomes))
            .effect(needs_touching)
            .in_form(Main),
        ReactionKey::new("releases", |r| Field::OptionalMaterial(&mut r.releases)).in_form(Main),
        ReactionKey::new("copies", |r| Field::Flag(&mut r.copies))
            .effect(needs_touching)
            .omitted_at_default()
            .in_form(Main),
        ReactionKey::new("temperature", |r| degrees(&mut r.temperature, 20.0)).in_form(Main),
        ReactionKey::new("latent_heat", |r| {
            Field::Number(&mut r.latent_heat, SliderScale::new(0.0, 10_000.0).slider(0.0, 1000.0))
        })
        .effect(|r| {
            let has_one_limit = r.above.is_some() != r.below.is_some();
            Effect::OnlyFor(
                "a reaction with `becomes`, either `above` or `below`, and no `temperature`",
            )
            .when(!has_one_limit || r.becomes.is_none() || r.temperature.is_some())
        })
        .omitted_at_default()
        .in_form(Main),
        ReactionKey::new("blast", |r| {
            Field::SmallCount(&mut r.blast, SliderScale::new(0.0, MAX_STEPS.into()))
        })
        .omitted_at_default()
        .in_form(Main),
    ];

    fn with_defaults() -> Self {
        Self { chance: 1.0, ..Self::default() }
    }
}

fn needs_touching(reaction: &Reaction) -> Effect {
    Effect::OnlyFor("a reaction with `touching`").when(reaction.touching.is_none())
}

fn degrees(value: &mut Option<Heat>, usual: f32) -> Field<'_> {
    Field::Optional { value, limits: Heat::LIMITS, usual }
}

/// The `side` of a reaction.
impl Named for Option<IVec2> {
    const NAMES: &[(&str, Self)] = &[
        ("any", None),
        ("top", Some(IVec2::Y)),
        ("bottom", Some(IVec2::NEG_Y)),
        ("left", Some(IVec2::NEG_X)),
        ("right", Some(IVec2::X)),
    ];
}
