//! Sleep. Dynamic bodies that contacts and joints connect are an island, which sleeps and wakes as one.

use super::body::{BodyRecord, find};
use super::contact::ContactRecord;
use super::joint::JointRecord;
use super::numbers::Triple;
use super::survey::Standing;
use crate::Id;
use crate::small::{Occupied, Sure};

fn root(standings: &mut Occupied<Standing>, mut index: usize) -> usize {
    loop {
        let parent = standings[index].parent as usize;
        if parent == index {
            return index;
        }
        standings[index].parent = standings[parent].parent;
        index = parent;
    }
}

/// Finds the islands, and wakes all of each that has a body awake.
pub(super) fn wake(
    bodies: &mut [BodyRecord],
    standings: &mut [Standing],
    contacts: &[ContactRecord],
    joints: &[JointRecord],
) {
    let Some(standings) = &mut Occupied::new(standings) else { return };
    let mut link = |ids: [Option<Id>; 2], is_driven: bool| {
        let sides = ids.map(|id| find(bodies, id?));
        match sides.map(|side| {
            side.filter(|&index| bodies.sure(index).is_some_and(BodyRecord::is_dynamic))
        }) {
            [Some(a), Some(b)] => {
                let (a, b) = (root(standings, a), root(standings, b));
                standings[a.max(b)].parent = a.min(b) as u32;
                standings[a].is_restless |= is_driven;
            }
            [Some(index), None] | [None, Some(index)] => {
                let is_shaken = |side: usize| {
                    side != index && !bodies.sure(side).is_some_and(BodyRecord::is_still)
                };
                standings[index].is_anchored = true;
                standings[index].is_restless |=
                    is_driven || sides.into_iter().flatten().any(is_shaken);
            }
            [None, None] => {}
        }
    };
    contacts.iter().for_each(|it| link([Some(it.body), Some(it.other)], false));
    joints.iter().for_each(|it| link([Some(it.body), it.base], it.is_driven()));

    for (index, body) in bodies.iter().enumerate() {
        let (Standing { is_restless, is_anchored, .. }, root) =
            (standings[index], root(standings, index));
        standings[root].is_awake |= !body.is_asleep || is_restless;
        standings[root].is_restless |= is_restless;
        standings[root].is_anchored |= is_anchored;
    }
    for (index, body) in bodies.iter_mut().enumerate() {
        let root = root(standings, index);
        if standings[root].is_awake {
            body.wake();
        }
    }
}

/// Puts to sleep each island whose bodies have all been slow for half a second. One that nothing
/// holds must be quite still, so that a drift goes on.
pub(super) fn sleep(bodies: &mut [BodyRecord], standings: &mut [Standing], hz: u32) {
    let Some(standings) = &mut Occupied::new(standings) else { return };
    for (index, body) in bodies.iter().enumerate().filter(|(_, body)| !body.is_asleep) {
        let is_tired = body.is_dynamic() && body.can_sleep && u32::from(body.rest) >= hz / 2;
        let root = root(standings, index);
        standings[root].is_restless |=
            !is_tired || !(standings[root].is_anchored || body.is_still());
    }
    for (index, body) in bodies.iter_mut().enumerate() {
        let root = root(standings, index);
        if !standings[root].is_restless {
            (body.is_asleep, body.velocity, body.angular_velocity) =
                (true, Triple::ZERO, Triple::ZERO);
        }
    }
}
