//! The names of paint entries, devices and probes, by which overrides and events reach them.

use std::sync::Arc;

use super::node::{Amendment, Node};
use super::{SceneError, nearest};
use crate::text::abridged;

/// The most entries of one list that may have names.
const MAX_NAMES: usize = 1000;

/// Reads an entry's `name`, if it has one. `taken` are the names of the earlier entries of its list.
pub(super) fn read<'a>(
    entry: &Node,
    taken: impl Iterator<Item = &'a str> + Clone,
) -> Result<Option<Arc<str>>, SceneError> {
    let Some(node) = entry.entry("name")? else { return Ok(None) };
    let name = node.as_name()?;
    if taken.clone().any(|other| other == name) {
        return Err(node.error(format!("another `{}` has the name `{name}` too", entry.name())));
    }
    if taken.count() == MAX_NAMES {
        return Err(node.error(format!("this name passes the limit of {MAX_NAMES} in one list")));
    }
    Ok(Some(name.into()))
}

/// Says that no entry of a list has a name, and suggests the nearest of those that there are.
pub(super) fn unknown<'a>(list: &str, name: &str, known: impl Iterator<Item = &'a str>) -> String {
    let advice = match nearest(name, known) {
        "" if list == "paint" => "none has a `name`, and a save keeps only the cells".into(),
        "" => "none has a `name`".into(),
        known => format!("the nearest is `{known}`"),
    };
    format!("there is no `{list}` named `{}`; {advice}", abridged(name))
}

/// Has an override change the entry that it names, in whichever of the lists with that key it is.
pub(super) fn amend<'a>(
    lists: &mut [Node<'a>],
    key: &str,
    amendment: Amendment<'a>,
) -> Result<(), SceneError> {
    let name = &amendment.path[0];
    let mut known = Vec::new();
    for list in lists.iter_mut().filter(|list| list.key == key) {
        known.extend(list.items()?.iter().filter_map(Node::own_name));
        if known.contains(name) {
            list.amendments.push(amendment);
            return Ok(());
        }
    }
    Err(amendment.value.error(unknown(key, name, known.iter().map(String::as_str))))
}
