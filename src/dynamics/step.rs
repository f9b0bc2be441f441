//! One tick, from the survey to the new poses.

use super::advance::advance;
use super::blanks;
use super::buffer::{BufferList, BufferRoom, Capacities};
use super::collide::{ContactSearch, sort_pairs};
use super::contact::pair_of;
use super::events::{Hooks, StepReport};
use super::guard::guarded;
use super::islands;
use super::numbers::Triple;
use super::room::Room;
use super::room::sealed::List;
use super::solver::{Problem, Solver};
use super::state::Dynamics;
use super::survey::{Standing, survey};
use crate::small::Sure;
use crate::{DynamicsError, Error, Id, Memory, Pose, Scene, Storage, Vec3};

/// The memory that a step works in. Nothing in it lasts from one step to the next, so it is not
/// saved, and one serves any number of states.
#[derive(Debug)]
pub struct Workspace<R: Room> {
    standings: R::PerBody<Standing>,
    search: ContactSearch<R>,
    solver: Solver<R>,
    moves: R::PerBody<(Id, Pose)>,
}

impl<R: Room> Workspace<R> {
    /// An empty one. On the heap it grows in the first steps.
    pub const fn new() -> Self {
        Self {
            standings: List::EMPTY,
            search: ContactSearch::EMPTY,
            solver: Solver::EMPTY,
            moves: List::EMPTY,
        }
    }
}

impl<'m> Workspace<BufferRoom<'m>> {
    /// One for states of at most these capacities. A step of a larger one holds every body still.
    ///
    /// # Errors
    /// [`DynamicsError::Full`] if `memory` refuses.
    pub fn new_in(room: Capacities, memory: &mut impl Memory<'m>) -> Result<Self, Error> {
        let standings = BufferList::new_in(room.bodies, blanks::standing(), memory);
        let moves = BufferList::new_in(room.bodies, (Id(0), Pose::IDENTITY), memory);
        let search = ContactSearch::new_in(room, memory);
        match (standings, search, Solver::new_in(room, memory), moves) {
            (Some(standings), Some(search), Some(solver), Some(moves)) => {
                Ok(Self { standings, search, solver, moves })
            }
            _ => Err(DynamicsError::Full.into()),
        }
    }
}

impl<R: Room> Default for Workspace<R> {
    fn default() -> Self {
        Self::new()
    }
}

impl<R: Room> Dynamics<R> {
    /// Moves the bodies, and their colliders with them, by one tick.
    ///
    /// Change the scene as you like between steps. A body follows its collider if that is moved,
    /// wakes if the ground near it changes, and stands still while its collider is disabled.
    pub fn step<S: Storage>(
        &mut self,
        scene: &mut Scene<S>,
        workspace: &mut Workspace<R>,
    ) -> StepReport {
        self.step_with(scene, workspace, &mut ())
    }

    /// [`step`](Self::step) with the materials of the ground, and with events.
    pub fn step_with<S: Storage>(
        &mut self,
        scene: &mut Scene<S>,
        workspace: &mut Workspace<R>,
        hooks: &mut dyn Hooks,
    ) -> StepReport {
        let has_room = self.bodies.room() <= workspace.standings.room()
            && workspace.search.has_room(self.contacts.room(), self.joints.room());
        if !has_room {
            self.bodies.iter().for_each(|body| hooks.held(body.id));
            return StepReport { held: self.bodies.len() as u32, ..StepReport::default() };
        }
        self.survey(scene, &mut workspace.standings);
        let Workspace { standings, search, solver, .. } = workspace;
        let joined = self.joints.iter().map(|joint| match joint.base.filter(|_| !joint.collides) {
            Some(base) => pair_of(base.min(joint.body), base.max(joint.body)),
            None => 0,
        });
        sort_pairs(&mut search.joined, joined);
        search.renew(scene, &mut self.bodies, standings, &mut self.contacts, hooks);
        islands::wake(&mut self.bodies, standings, &self.contacts, &self.joints);

        let Self { settings, bodies, joints, contacts } = self;
        solver.run(&mut Problem { settings, bodies, standings, contacts, joints }, hooks);
        let mut report = self.finish(scene, workspace, hooks);

        islands::sleep(&mut self.bodies, &mut workspace.standings, self.settings.hz);
        let enabled = self.bodies.iter().zip(&*workspace.standings).filter(|it| !it.1.is_disabled);
        report.awake =
            enabled.filter(|(body, _)| body.is_dynamic() && !body.is_asleep).count() as u32;
        report.contacts = self.contacts.len() as u32;
        report
    }

    #[inline(never)]
    fn survey<S: Storage>(&mut self, scene: &Scene<S>, standings: &mut R::PerBody<Standing>) {
        let count = self.bodies.len();
        self.bodies.keep(|body| scene.get(body.id).is_some());
        if self.bodies.len() < count {
            self.drop_loose_joints();
        }
        standings.cut(0);
        for index in 0..self.bodies.len() {
            if let Some(standing) = survey(scene, &self.settings, &mut self.bodies, index) {
                standings.add(standing);
            }
        }
    }

    /// Gives the colliders their new poses.
    #[inline(never)]
    fn finish<S: Storage>(
        &mut self,
        scene: &mut Scene<S>,
        workspace: &mut Workspace<R>,
        hooks: &mut dyn Hooks,
    ) -> StepReport {
        let (Workspace { standings, solver, moves, .. }, mut report) =
            (workspace, StepReport::default());
        moves.cut(0);
        for (index, standing) in standings.iter().enumerate() {
            let found =
                (self.bodies.sure_mut(index), solver.bulks.sure(index), solver.movings.sure(index));
            let (Some(body), Some(bulk), Some(moving)) = found else { break };
            let (id, fine_position) = (body.id, body.fine_position);
            body.acceleration = [Vec3::ZERO; 2];
            if standing.is_held {
                (report.held, body.rest) = (report.held + 1, 0);
                hooks.held(id);
            }
            if !bulk.is_moving {
                continue;
            }
            let pose = advance(body, standing.pose, moving, bulk, &self.settings);
            let pose = guarded(scene, &mut self.bodies, index, standing, pose);
            if pose == standing.pose {
                continue;
            }
            if scene.placed(id).is_some_and(|it| crate::Placed::new(it.shape(), pose).is_ok()) {
                moves.add((id, pose));
            } else if let Some(body) = self.bodies.sure_mut(index) {
                (body.velocity, body.angular_velocity) = (Triple::ZERO, Triple::ZERO);
                (body.fine_position, report.at_edge) = (fine_position, report.at_edge + 1);
                hooks.at_edge(id);
            }
        }
        let moved = scene.set_poses(moves);
        debug_assert!(moved.is_ok(), "each pose was checked");
        report
    }
}
