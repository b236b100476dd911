//! `{key.jump}` and the like in a scene's text. The window puts the user's own key there, or the
//! control of a touch screen.

use crate::sim::body::ControlKey::{self, Back, Forward, Left, Right};
use crate::sim::params::suggest::UnknownName;

const PAIRS: [(&str, [ControlKey; 2]); 2] = [
    ("left-right", [Left, Right]),
    ("forward-back", [Forward, Back]),
];

/// The controls that what is between two braces stands for. `None` if it is not about keys.
pub fn parse(in_braces: &str) -> Option<Result<Vec<ControlKey>, UnknownName>> {
    let name = in_braces.strip_prefix("key.")?;
    let singles = ControlKey::ALL.map(|control| (control.word(), vec![control]));
    let pairs = PAIRS.map(|(name, pair)| (name, pair.to_vec()));
    let all = singles.iter().chain(&pairs);
    let found = all.clone().find(|(own, _)| *own == name);
    let unknown = || UnknownName::new("key", name, all.map(|(name, _)| *name));
    Some(
        found
            .map(|(_, controls)| controls.clone())
            .ok_or_else(unknown),
    )
}

/// Puts what `name` calls each key in its place. Any other braces stay as they are.
pub fn fill_in(text: &str, name: impl Fn(&[ControlKey]) -> String) -> String {
    let mut pieces = text.split('{');
    let mut filled = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        if let Some((in_braces, after)) = piece.split_once('}')
            && let Some(Ok(controls)) = parse(in_braces)
        {
            filled += &name(&controls);
            filled += after;
        } else {
            filled += "{";
            filled += piece;
        }
    }
    filled
}
