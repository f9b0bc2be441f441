//! The substeps of one tick, over all contacts and joints in their canonical order.
//!
//! Each substep applies gravity and the last one's impulses, corrects errors through soft
//! constraints, moves the bodies, and takes the speed of that correction away again. This is the
//! "soft step" of Erin Catto's Solver2D.

use super::body::{BodyRecord, find};
use super::buffer::{BufferList, BufferRoom, Capacities};
use super::collide::parting;
use super::contact::ContactRecord;
use super::contact_rows::{ContactRows, ContactSetting, closing};
use super::events::{ContactEvent, Hooks};
use super::joint::JointRecord;
use super::joint_rows::{JointRows, JointSetting};
use super::motion::{self, Bulk, Moving, Pass, Screw, Sides};
use super::numbers::SPEED_BITS;
use super::room::Room;
use super::room::sealed::List;
use super::settings::{Material, Settings};
use super::survey::Standing;
use crate::math::exact;
use crate::small::{Occupied, Sure};
use crate::{Memory, Phase, Real, Vec3, Wide, real};

/// Two colliders that are this near touch, even if they do not press.
const TOUCHING: Real = real!(0.001);

#[derive(Debug)]
pub(super) struct Solver<R: Room> {
    pub(super) movings: R::PerBody<Moving>,
    pub(super) bulks: R::PerBody<Bulk>,
    contacts: R::PerContact<ContactRows>,
    joints: R::PerJoint<JointRows>,
}

/// The state, and what the step has found out about its bodies.
pub(super) struct Problem<'p> {
    pub(super) settings: &'p Settings,
    pub(super) bodies: &'p [BodyRecord],
    pub(super) standings: &'p mut [Standing],
    pub(super) contacts: &'p mut [ContactRecord],
    pub(super) joints: &'p mut [JointRecord],
}

impl<'m> Solver<BufferRoom<'m>> {
    pub(super) fn new_in(room: Capacities, memory: &mut impl Memory<'m>) -> Option<Self> {
        let movings = BufferList::new_in(room.bodies, Moving::STILL, memory);
        let bulks = BufferList::new_in(room.bodies, Bulk::default(), memory);
        let contacts = BufferList::new_in(room.contacts, ContactRows::default(), memory);
        let joints = BufferList::new_in(room.joints, JointRows::default(), memory);
        Some(Self { movings: movings?, bulks: bulks?, contacts: contacts?, joints: joints? })
    }
}

impl<R: Room> Solver<R> {
    pub(super) const EMPTY: Self = Self {
        movings: List::EMPTY,
        bulks: List::EMPTY,
        contacts: List::EMPTY,
        joints: List::EMPTY,
    };

    #[inline(never)]
    pub(super) fn run(&mut self, problem: &mut Problem, hooks: &mut dyn Hooks) {
        self.movings.fit(problem.bodies.len(), Moving::STILL);
        self.bulks.fit(problem.bodies.len(), Bulk::default());
        let places = self.movings.iter_mut().zip(self.bulks.iter_mut());
        for ((body, standing), (moving, bulk)) in
            problem.bodies.iter().zip(&*problem.standings).zip(places)
        {
            (*moving, *bulk) = match body.is_asleep {
                true => Default::default(),
                false => motion::prepare(body, standing, problem.settings),
            };
        }
        let count = self.prepare_contacts(problem, hooks);
        self.movings.iter_mut().for_each(|moving| moving.moved = Screw::ZERO);
        self.prepare_joints(problem);
        let rows = self.contacts.head_mut(count);
        substeps(problem, &self.bulks, &mut self.movings, rows, &mut self.joints);
        report(problem, rows, hooks);
    }

    /// Returns how many of the rows are in use. The rest are kept only to save filling them again.
    #[inline(never)]
    fn prepare_contacts(&mut self, problem: &mut Problem, hooks: &dyn Hooks) -> usize {
        let (bodies, mut count) = (problem.bodies, 0);
        let Some(mut standings) = Occupied::new(problem.standings) else { return 0 };
        let (body, bulk) = (|index| bodies.sure(index), |index| self.bulks.sure(index));
        for contact in
            problem.contacts.iter().filter(|it| it.spots.iter().any(|spot| spot.impulse > 0))
        {
            for index in [contact.body, contact.other].into_iter().filter_map(|id| find(bodies, id))
            {
                standings[index].is_borne = true;
            }
        }
        for (index, contact) in problem.contacts.iter().enumerate() {
            let ids = [contact.body, contact.other];
            let indices @ [Some(own), other] = ids.map(|id| find(bodies, id)) else { continue };
            let Some((sides, _)) = Sides::new(indices, bodies, &self.bulks) else { continue };
            if other.and_then(body).is_none_or(|other| !other.is_dynamic()) {
                standings[own].depth = standings[own].depth.max(-contact.gap());
            }
            let material = |side: usize| {
                let own = indices[side].and_then(body).map_or(Material::DEFAULT, |it| it.material);
                hooks.material(ids[side], contact.materials[side]).unwrap_or(own)
            };
            let falling =
                indices.map(|side| side.filter(|&it| !standings[it].is_borne).and_then(bulk));
            let setting = ContactSetting {
                sides,
                gyrations: indices.map(|side| side.and_then(bulk).map(|it| &it.gyration)),
                span: other
                    .map_or(Vec3::ZERO, |other| standings[own].center - standings[other].center),
                material: material(0).against(material(1)),
                closing: closing(contact, falling),
                rate: problem.settings.rate(),
            };
            if count == self.contacts.len() {
                self.contacts.add(ContactRows::default());
            }
            let Some(rows) = self.contacts.sure_mut(count) else { break };
            rows.index = index as u32;
            rows.prepare(contact, &setting, &self.movings);
            count += 1;
        }
        count
    }

    #[inline(never)]
    fn prepare_joints(&mut self, problem: &Problem) {
        self.joints.cut(0);
        for (index, joint) in problem.joints.iter().enumerate() {
            let indices = [Some(joint.body), joint.base].map(|id| find(problem.bodies, id?));
            let standings = indices.map(|index| problem.standings.sure(index?));
            let is_off = standings.into_iter().flatten().any(|it| it.is_disabled);
            if let Some((sides, lighter)) =
                Sides::new(indices, problem.bodies, &self.bulks).filter(|_| !is_off)
            {
                self.joints.add(JointRows::new(
                    index,
                    joint,
                    sides,
                    lighter,
                    problem.settings.rate(),
                ));
            }
        }
    }
}

#[inline(never)]
fn substeps(
    problem: &mut Problem,
    bulks: &[Bulk],
    movings: &mut [Moving],
    contacts: &mut [ContactRows],
    joints: &mut [JointRows],
) {
    let (bodies, rate, records) = (problem.bodies, problem.settings.rate(), &mut *problem.joints);
    let setting = JointSetting { bodies, standings: problem.standings, bulks, rate };
    each_joint(joints, records, |it, record| it.aim(record, &setting, movings));
    for _ in 0..problem.settings.substeps {
        bulks.iter().zip(&mut *movings).for_each(|(bulk, moving)| bulk.accelerate(moving));
        each_joint(joints, records, |it, record| it.warm_start(record, movings));
        contacts.iter().for_each(|it| it.warm_start(movings));

        each_joint(joints, records, |it, record| it.solve(record, movings, Pass::Correct));
        contacts.iter_mut().for_each(|it| it.solve(movings, Pass::Correct));

        movings.iter_mut().for_each(Moving::advance);
        each_joint(joints, records, |it, record| it.aim(record, &setting, movings));

        each_joint(joints, records, |it, record| it.solve(record, movings, Pass::Relax));
        contacts.iter_mut().for_each(|it| it.solve(movings, Pass::Relax));
    }
    contacts.iter_mut().for_each(|it| it.bounce(movings));
}

#[inline(always)]
fn each_joint(
    joints: &mut [JointRows],
    records: &mut [JointRecord],
    mut visit: impl FnMut(&mut JointRows, &mut JointRecord),
) {
    for rows in joints {
        if let Some(record) = records.sure_mut(rows.index as usize) {
            visit(rows, record);
        }
    }
}

/// Stores the impulses, and tells the game of each pair that was solved.
#[inline(never)]
fn report(problem: &mut Problem, mut rows: &[ContactRows], hooks: &mut dyn Hooks) {
    let (bodies, Some(mut contacts)) = (problem.bodies, Occupied::new(problem.contacts)) else {
        return;
    };
    while let Some(first) = rows.first() {
        let pair = contacts[first.index].pair();
        let count = rows.iter().take_while(|it| contacts[it.index].pair() == pair).count();
        let group = rows.head(count);
        rows = rows.tail(count);
        let total: i64 = group.iter().map(|it| it.total).sum();
        let is_touching = total > 0 || group.iter().any(|it| contacts[it.index].gap() <= TOUCHING);
        let mut was_touching = false;
        for rows in group {
            let contact = &mut contacts[rows.index];
            was_touching |= core::mem::replace(&mut contact.is_touching, is_touching);
            rows.store(contact);
        }
        let hardest = &contacts[group.iter().max_by_key(|it| it.total).unwrap_or(first).index];
        let indices @ [Some(own), _] = [hardest.body, hardest.other].map(|id| find(bodies, id))
        else {
            continue;
        };
        if is_touching {
            let masses = indices.into_iter().filter_map(|index| Some(bodies.sure(index?)?.mass));
            let lighter = masses.filter(|&mass| mass > 0).min().unwrap_or(0);
            let spot = hardest.spots.iter().max_by_key(|spot| (spot.impulse, -spot.gap));
            hooks.contact(&ContactEvent {
                phase: if was_touching { Phase::Stayed } else { Phase::Began },
                point: problem.standings.sure(own).map_or(Vec3::ZERO, |it| it.center)
                    + hardest.lead
                    + spot.map_or(Vec3::ZERO, |spot| spot.arm),
                impulse: Wide::from_bits(exact::saturate_wide(
                    exact::mul_long(total, lighter) >> SPEED_BITS,
                )),
                ..parting(hardest)
            });
        } else if was_touching {
            hooks.contact(&parting(hardest));
        }
    }
}
