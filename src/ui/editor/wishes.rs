//! The reactions that people most often want, each as one tick: burns, melts, dissolves and explodes.

use bevy_egui::egui::Ui;

use crate::sand::{Heat, Material, MaterialId, MaterialSet, Materials, Matter, Reaction};
use crate::ui::shell::{Localise, theme};

#[derive(Clone, Copy, PartialEq)]
enum Wish {
    Burns,
    Melts,
    Dissolves,
    Explodes,
}

const WISHES: [(Wish, &str); 4] = [
    (Wish::Burns, "editor-burns"),
    (Wish::Melts, "editor-melts"),
    (Wish::Dissolves, "editor-dissolves"),
    (Wish::Explodes, "editor-explodes"),
];

pub(super) fn ticks(ui: &mut Ui, material: &mut Material, all: &Materials) {
    ui.horizontal_wrapped(|ui| {
        for (wish, name) in WISHES {
            let is_granted = |reaction: &Reaction| Wish::of(reaction, all) == Some(wish);
            let mut is_ticked = material.reactions.iter().any(is_granted);
            let wanted = wish.reactions(material, all);
            if (is_ticked || !wanted.is_empty())
                && ui.checkbox(&mut is_ticked, ui.say(name)).changed()
            {
                // A thing either burns or explodes, and no two reactions may have one trigger.
                let gives_way = |old: &Reaction| {
                    let is_rival =
                        wish.needs_fire() && Wish::of(old, all).is_some_and(Wish::needs_fire);
                    is_rival || wanted.iter().any(|new| old.is_replaced_by(new))
                };
                material
                    .reactions
                    .retain(|old| !(is_granted(old) || (is_ticked && gives_way(old))));
                material.reactions.extend(wanted.into_iter().filter(|_| is_ticked));
            }
        }
    });
    ui.label(theme::hint(ui.say("editor-wishes")));
}

impl Wish {
    fn needs_fire(self) -> bool {
        matches!(self, Self::Burns | Self::Explodes)
    }

    /// The wish that a reaction grants, whether it was ticked or made by hand.
    fn of(reaction: &Reaction, all: &Materials) -> Option<Self> {
        let product = reaction.becomes.map(|id| &all[id]);
        let is_wet = reaction
            .touching
            .zip(all.named("water"))
            .is_some_and(|(set, water)| set.contains(water));
        match product {
            _ if reaction.blast > 0 => Some(Self::Explodes),
            Some(it) if ["fire", "ember"].contains(&it.name.as_str()) => Some(Self::Burns),
            Some(it) if it.phase == Matter::Liquid && reaction.above.is_some() => Some(Self::Melts),
            Some(it) if is_wet && matches!(it.phase, Matter::Empty | Matter::Liquid) => {
                Some(Self::Dissolves)
            }
            _ => None,
        }
    }

    /// The reactions that grant it. There are none if it does not suit the material, or the world lacks what it needs.
    fn reactions(self, material: &Material, all: &Materials) -> Vec<Reaction> {
        let set = |names: &[&str]| -> Option<MaterialSet> {
            Some(names.iter().filter_map(|name| all.named(name)).collect())
                .filter(|set| *set != MaterialSet::default())
        };
        let above = |degrees| Some(Heat::from_celsius(degrees));
        // Fire lights it, and so does heat where there is air.
        let lit = |reaction: Reaction| {
            [
                Reaction { touching: set(&["fire", "ember", "lava"]), ..reaction },
                Reaction { touching: set(&["empty"]), above: above(250.0), ..reaction },
            ]
        };
        let reactions: Vec<_> = match self {
            // A solid smoulders as an ember, which keeps the fire going until all of it has burnt.
            Self::Burns if material.phase == Matter::Solid => {
                lit(Reaction { chance: 0.06, becomes: all.named("ember"), ..Reaction::default() })
                    .into()
            }
            Self::Burns => {
                lit(Reaction { chance: 0.5, becomes: all.named("fire"), ..Reaction::default() })
                    .into()
            }
            Self::Explodes => lit(Reaction {
                chance: 1.0,
                becomes: all.named("fire"),
                blast: 9,
                ..Reaction::default()
            })
            .into(),
            Self::Melts | Self::Dissolves if !material.phase.is_firm() => Vec::new(),
            Self::Melts => {
                let (melt, degrees) = match material.density {
                    ..1200.0 => ("molten wax", 60.0),
                    5000.0.. => ("molten metal", 1100.0),
                    _ => ("lava", 800.0),
                };
                vec![Reaction {
                    above: above(degrees),
                    chance: 0.1,
                    becomes: all.named(melt),
                    ..Reaction::default()
                }]
            }
            Self::Dissolves => {
                let touching = set(&["water", "brine"]);
                vec![Reaction {
                    touching,
                    chance: 0.03,
                    becomes: Some(MaterialId::EMPTY),
                    ..Reaction::default()
                }]
            }
        };
        reactions.into_iter().filter(|it| it.becomes.is_some() && it.has_trigger()).collect()
    }
}
