//! The rules, each as a sentence with menus in it.

use std::collections::BTreeSet;

use bevy::prelude::*;
use bevy_egui::egui::{Button, Response, Ui};

use super::tuner::Tuner;
use super::{elements, params};
use crate::import::roles::Role;
use crate::import::roles::naming_conventions::{has_stem, has_word, role_of};
use crate::scene::document::roles::player_of;
use crate::sim::body::KindId;
use crate::sim::params::{DynParams, ParamValue, Value};
use crate::sim::replay::{Action, Address, Element, ElementId, ElementType, Stage};
use crate::sim::rules::{Approach, CRUSH, Effect, Rule};
use crate::sim::steering::{Patrol, Seek};

/// How each effect ends the sentence "When player touches coin, it ...".
const PHRASES: [(Effect, &str); 10] = [
    (Effect::Collect, "collects that"),
    (Effect::Win, "wins the game"),
    (Effect::Lose, "loses the game"),
    (Effect::Respawn, "starts again"),
    (Effect::Checkpoint, "takes that checkpoint"),
    (Effect::Launch, "is launched"),
    (Effect::Open, "opens a door"),
    (Effect::Become, "turns into another kind"),
    (Effect::Remove, "disappears"),
    (Effect::Notify, "only tells your own game"),
];
/// The verb of that sentence, by where the body comes from.
const VERBS: [(Option<Approach>, &str, &str); 4] = [
    (None, "touches", "from any side"),
    (Some(Approach::Above), "lands on", "from above"),
    (Some(Approach::Side), "bumps", "from the side"),
    (Some(Approach::Below), "is under", "from below"),
];
/// A new spring's launch speed, in tiles a second.
const SPRING_SPEED: f32 = 28.0;

pub fn show(ui: &mut Ui, tuner: &mut Tuner) {
    let stage = tuner.stage;
    let mut zones: BTreeSet<&str> = stage.zones().map(|zone| zone.name()).collect();
    zones.remove("");
    let touchable: Vec<&str> = stage.kinds.names().chain(zones).collect();
    let can_crush =
        !touchable.contains(&CRUSH) && stage.shaped_walls().any(|wall| wall.travel.is_moving());
    for (id, rule) in stage.rules.0.iter() {
        let id = ElementId(ElementType::Rule, *id);
        ui.push_id(id.to_string(), |ui| {
            sentence(ui, tuner, id, rule, &touchable, can_crush)
        });
        if !touchable.contains(&&*rule.touches) && &*rule.touches != CRUSH {
            let warning = format!("Nothing is called {} now.", rule.touches);
            ui.colored_label(ui.visuals().warn_fg_color, warning);
        }
        if rule.then == Effect::Open {
            ui.push_id((id.to_string(), "door"), |ui| door(ui, tuner, id, rule));
        }
        elements::sliders(ui, tuner, id);
        ui.separator();
    }
    let suggested = suggest_rule(tuner, &touchable);
    let button = ui.add_enabled(suggested.is_some(), Button::new("Add a rule"));
    if let Some(rule) = suggested
        && button.clicked()
    {
        tuner.add(Element::Rule(rule));
    }
}

/// A new rule for when a kind touches something.
pub fn about(stage: &Stage, when: KindId, touches: &str, then: Effect) -> Rule {
    let mut rule = Rule {
        when: stage.kinds.name_of(when),
        touches: touches.into(),
        then,
        ..default()
    };
    if then == Effect::Launch {
        rule.velocity = Vec2::Y * SPRING_SPEED * stage.arena.cell.y;
    }
    rule
}

/// A rule about the player, and the first thing that no rule is about yet. If there is no such
/// thing, the rule does nothing until it is changed.
fn suggest_rule(tuner: &Tuner, touchable: &[&str]) -> Option<Rule> {
    let stage = tuner.stage;
    let player = player_of(&stage.kinds).map(|(id, _)| id);
    let when = player.or(tuner.current_kind().map(|(id, _)| id))?;
    let needs_no_rule = |name: &str| {
        stage
            .zones()
            .any(|zone| zone.name() == name && (zone.ladder || zone.medium != default()))
    };
    let unruled = touchable.iter().find(|name| {
        stage.kinds.id_of(name) != Some(when)
            && stage.rules.effect_of(name).is_none()
            && !needs_no_rule(name)
    });
    Some(match unruled {
        Some(name) => about(stage, when, name, likely_effect(stage, name)),
        None => about(stage, when, touchable.last()?, Effect::Notify),
    })
}

/// What touching a kind or a zone is most likely meant to do, by its name and then by what it is.
fn likely_effect(stage: &Stage, name: &str) -> Effect {
    let kind = stage.kinds.named(name).ok().map(|(_, kind)| kind);
    let hunts =
        kind.is_some_and(|kind| kind.get::<Seek>().is_some() || kind.get::<Patrol>().is_some());
    match role_of(name) {
        Some(Role::Checkpoint) => Effect::Checkpoint,
        Some(Role::Exit) => Effect::Win,
        Some(Role::Hazard) => Effect::Respawn,
        Some(Role::Enemy | Role::Flyer) => Effect::Lose,
        _ if has_word(name, "door") => Effect::Win,
        _ if has_stem(name, "spring trampoline bouncer") => Effect::Launch,
        _ if hunts => Effect::Lose,
        _ if kind.is_some() => Effect::Collect,
        _ if stage.can_be_won() => Effect::Respawn,
        _ => Effect::Win,
    }
}

fn sentence(
    ui: &mut Ui,
    tuner: &mut Tuner,
    id: ElementId,
    rule: &Rule,
    touchable: &[&str],
    can_crush: bool,
) {
    let kinds: Vec<&str> = tuner.stage.kinds.names().collect();
    let mut set = |key: &str, value: Value| {
        if let Some(index) = rule.index_of(key) {
            tuner.set(Address::Element(id, index), value);
        }
    };
    // This is the room that the sentence's own words leave.
    let room = ui.available_width() - 115.0;
    ui.horizontal(|ui| {
        if let Some(name) = menu(ui, "When", &rule.when, &kinds, room / 2.0) {
            set("when", Value::Text(name.into()));
        }
        let (verb, from) = verb_menu(ui, rule.from);
        if let Some(from) = from {
            set("from", from.to_value());
        }
        let options = [touchable, if can_crush { &[CRUSH] } else { &[] }].concat();
        if let Some(name) = menu_after(ui, &verb, &rule.touches, &options, room / 2.0) {
            set("touches", Value::Text(name.into()));
        }
    });
    let phrases = PHRASES.map(|(_, phrase)| phrase);
    let current = PHRASES.iter().find(|(effect, _)| *effect == rule.then);
    let current = current.map_or("", |(_, phrase)| phrase);
    let remove = ui.horizontal(|ui| {
        let chosen = menu(ui, "it", current, &phrases, room);
        if let Some((effect, _)) = PHRASES.iter().find(|(_, phrase)| Some(*phrase) == chosen) {
            set("then", Value::Word(effect.word()));
        }
        let name = format!("the rule about {}", rule.touches);
        params::from_the_right(ui, |ui| params::remove_button(ui, &name))
    });
    if remove.inner {
        tuner.push(Action::RemoveElement(id));
    }
}

/// The verb, as a button. Returns it, and the side that was chosen from its menu.
fn verb_menu(ui: &mut Ui, current: Option<Approach>) -> (Response, Option<Option<Approach>>) {
    let verb = VERBS.iter().find(|(from, ..)| *from == current);
    let mut chosen = None;
    let menu = ui.menu_button(verb.map_or("", |(_, verb, _)| verb), |ui| {
        for (from, verb, side) in VERBS {
            if ui
                .add(
                    Button::new(verb)
                        .shortcut_text(side)
                        .selected(from == current),
                )
                .clicked()
            {
                chosen = Some(from);
            }
        }
    });
    (
        menu.response
            .on_hover_text("Choose the side that it must come from"),
        chosen,
    )
}

fn door(ui: &mut Ui, tuner: &mut Tuner, id: ElementId, rule: &Rule) {
    let names: BTreeSet<&str> = elements::wall_names(tuner.stage).collect();
    let chosen = params::row(ui, "door", "The name of the walls that go.", |ui, label| {
        params::menu(ui, label, &rule.wall, names.iter().copied())
    });
    if !names.contains(&*rule.wall) {
        let warning = "Give a wall a name under Shapes, and choose it here.";
        ui.colored_label(ui.visuals().warn_fg_color, warning);
    }
    if let Some((name, index)) = chosen.zip(rule.index_of("wall")) {
        tuner.set(Address::Element(id, index), Value::Text(name.into()));
    }
}

/// A word and a menu. Returns the option that was clicked, unless it is the current one.
fn menu<'a>(
    ui: &mut Ui,
    word: &str,
    current: &str,
    options: &[&'a str],
    width: f32,
) -> Option<&'a str> {
    let label = ui.label(word);
    menu_after(ui, &label, current, options, width)
}

fn menu_after<'a>(
    ui: &mut Ui,
    label: &Response,
    current: &str,
    options: &[&'a str],
    width: f32,
) -> Option<&'a str> {
    let size = [width, ui.spacing().interact_size.y];
    let menu = |ui: &mut Ui| params::menu(ui, label, current, options.iter().copied());
    let clicked = ui.allocate_ui(size.into(), menu).inner;
    clicked.filter(|clicked| *clicked != current)
}
