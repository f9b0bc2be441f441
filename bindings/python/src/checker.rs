//! Checking a robot's states and motions.

use std::collections::BTreeMap;
use std::sync::Arc;

use pyo3::prelude::*;
use samehit::robot::{self, Attachment, LinkFrame, Motion, Part, Posture, Twist, Verdict};
use samehit::{Geometry, HeapScene, Id, Real, Wide};

use crate::answers::record;
use crate::arrays::{Array, Ends, flat, shaped};
use crate::batch::{all, in_ranges};
use crate::error::{Raised, Result, missing, refused};
use crate::numbers::{Arg, Floats};
use crate::pose::{ORIGIN, Pose};
use crate::robot::Robot;
use crate::scene::Scene;
use crate::shape::Shape;

/// A link or a held object by its name, or a collider by its id.
#[derive(Clone, FromPyObject, IntoPyObject)]
pub enum Name {
    Text(String),
    Collider(u32),
}

/// Checks a robot against itself, and against a scene as that is at each call.
///
/// A pair collides when its gap, less the `padding` of its links by name, is at most `margin`.
/// `holding` gives objects by name, each with its link, its shape and its pose in that link.
/// `allow` lists pairs that may touch: links and held objects by name, and colliders by id. `mask`
/// picks the scene's layers. With `leaving`, a motion may start too close as long as it moves away.
///
/// This is not a certified safety function.
#[pyclass(module = "samehit", frozen)]
pub struct Checker {
    #[pyo3(get)]
    robot: Py<Robot>,
    #[pyo3(get)]
    scene: Option<Py<Scene>>,
    base: samehit::Pose,
    margin: Real,
    padding: Vec<Real>,
    held: Vec<(String, u8, Shape, samehit::Pose)>,
    allowed: Vec<(Part, Part)>,
    mask: Option<u32>,
    leaving: bool,
}

/// The scene as it was when a call began.
type Seen = Option<Arc<HeapScene>>;

impl Checker {
    fn see(&self) -> Seen {
        self.scene.as_ref().map(|scene| scene.get().read())
    }

    fn joint_count(&self) -> usize {
        self.robot.get().view().joint_count()
    }

    fn with<T>(
        &self,
        scene: &Seen,
        work: impl FnOnce(&robot::Checker, &mut [LinkFrame]) -> Result<T>,
    ) -> Result<T> {
        let held = self
            .held
            .iter()
            .map(|(_, link, shape, pose)| Ok(Attachment::new(*link, shape.0.shape(), *pose)?));
        let (held, robot) = (held.collect::<Result<Vec<_>>>()?, self.robot.get().view());
        let mut checker = robot::Checker::new(robot)
            .at(self.base)
            .with_margin(self.margin)?
            .with_padding(&self.padding)?
            .with_attachments(&held)?
            .allowing(&self.allowed);
        checker = scene.as_deref().map_or(checker, |scene| checker.with_scene(scene));
        checker = self.mask.map_or(checker, |mask| checker.with_mask(mask));
        checker = if self.leaving { checker.leaving() } else { checker };
        work(&checker, &mut vec![LinkFrame::EMPTY; robot.link_count()])
    }

    fn at_state<T: Send>(
        &self,
        state: &Bound<PyAny>,
        ask: impl Send + FnOnce(&Posture) -> Result<T>,
    ) -> Result<T> {
        let values = self.robot.get().state(state)?;
        state.py().detach(|| {
            self.with(&self.see(), |checker, frames| ask(&checker.posture(&values, frames)?))
        })
    }

    fn each_row<T: Send>(
        &self,
        py: Python,
        count: usize,
        check: impl Sync + Fn(&robot::Checker, usize, &mut [LinkFrame]) -> Result<T>,
    ) -> Result<Vec<T>> {
        let (scene, mut answers) = (self.see(), Vec::with_capacity(count));
        in_ranges(py, count, |range| {
            self.with(&scene, |checker, frames| {
                for row in range {
                    answers.push(check(checker, row, frames).map_err(|error| error.in_row(row))?);
                }
                Ok(())
            })
        })?;
        Ok(answers)
    }

    fn each_state<T: Send>(
        &self,
        states: &Bound<PyAny>,
        ask: impl Sync + Fn(&Posture) -> T,
    ) -> Result<Vec<T>> {
        let (array, width) = (Array::new("states", states)?, self.joint_count());
        let (count, values) = (array.row_count(width)?.unwrap_or(1), array.values(1)?);
        self.each_row(states.py(), count, |checker, row, frames| {
            Ok(ask(&checker.posture(&values[row * width..][..width], frames)?))
        })
    }

    fn part(&self, name: &Name) -> Result<Part> {
        Ok(match name {
            Name::Collider(id) => Part::Collider(Id(*id)),
            Name::Text(name) => match self.held.iter().position(|held| held.0 == *name) {
                Some(place) => Part::Attached(place as u8),
                None => Part::Link(self.robot.get().link(name)?),
            },
        })
    }

    fn names(&self, (a, b): (Part, Part)) -> (Name, Name) {
        let name = |part| match part {
            Part::Collider(Id(id)) => Name::Collider(id),
            Part::Link(link) => {
                Name::Text(self.robot.get().view().link_name(link).unwrap_or_default().into())
            }
            Part::Attached(place) => Name::Text(self.held[usize::from(place)].0.clone()),
            other => Name::Text(format!("{other:?}")),
        };
        (name(a), name(b))
    }

    fn describe(&self, posture: &Posture, pair: &robot::Clearance) -> Result<Clearance> {
        let mut slopes = vec![Wide::ZERO; self.joint_count()];
        Ok(Clearance {
            distance: pair.distance.to_f64(),
            pair: self.names(pair.parts),
            points: (pair.points.0.into(), pair.points.1.into()),
            normal: pair.normal.into(),
            gradient: Floats(
                posture.gradient(pair, &mut slopes)?.iter().map(|it| it.to_f64()).collect(),
            ),
        })
    }
}

fn advance(
    checker: &robot::Checker,
    [start, end]: [&[Wide]; 2],
    budget: u32,
    frames: &mut [LinkFrame],
) -> Result<(Verdict, f64)> {
    let mut motion = Motion::new(start, end);
    Ok((checker.advance(&mut motion, budget, frames)?, motion.verified().to_f64()))
}

#[pymethods]
impl Checker {
    #[new]
    #[pyo3(signature = (
        robot, scene = None, *, base = ORIGIN, margin = Arg(Real::ZERO), padding = BTreeMap::new(),
        holding = BTreeMap::new(), allow = Vec::new(), mask = None, leaving = false
    ))]
    fn new(
        robot: Py<Robot>,
        scene: Option<Py<Scene>>,
        base: Arg<samehit::Pose>,
        margin: Arg<Real>,
        padding: BTreeMap<String, Arg<Real>>,
        holding: BTreeMap<String, (String, Shape, Arg<samehit::Pose>)>,
        allow: Vec<[Name; 2]>,
        mask: Option<u32>,
        leaving: bool,
    ) -> Result<Self> {
        let mut paddings = vec![Real::ZERO; robot.get().view().link_count()];
        for (link, thickness) in padding {
            paddings[usize::from(robot.get().link(&link)?)] = thickness.0;
        }
        let mut held = Vec::new();
        for (name, (link, shape, pose)) in holding {
            if robot.get().link(&name).is_ok() {
                return Err(refused(format_args!("the held {name:?} has a link's name")));
            }
            held.push((name, robot.get().link(&link)?, shape, pose.0));
        }
        let (base, margin) = (base.0, margin.0);
        let mut this = Self {
            robot,
            scene,
            base,
            margin,
            padding: paddings,
            held,
            allowed: Vec::new(),
            mask,
            leaving,
        };
        let allowed = allow.iter().map(|[a, b]| Ok::<_, Raised>((this.part(a)?, this.part(b)?)));
        this.allowed = allowed.collect::<Result<_>>()?;
        this.with(&None, |_, _| Ok(()))?;
        Ok(this)
    }

    /// Whether any pair collides. None is missed, and one within 16 steps may count too.
    fn collides(&self, state: &Bound<PyAny>) -> Result<bool> {
        self.at_state(state, |posture| Ok(posture.collides()))
    }

    /// Each pair that collides.
    fn colliding(&self, state: &Bound<PyAny>) -> Result<Vec<(Name, Name)>> {
        self.at_state(state, |posture| {
            Ok(posture.colliding().map(|pair| self.names(pair)).collect())
        })
    }

    /// The closest pair, or `None` if no pair is checked. The margin plays no part.
    fn clearance(&self, state: &Bound<PyAny>) -> Result<Option<Clearance>> {
        self.at_state(state, |posture| {
            posture.clearance().map(|pair| self.describe(posture, &pair)).transpose()
        })
    }

    /// Each pair that is within `distance`, the closest first.
    fn pairs_within(&self, state: &Bound<PyAny>, distance: Arg<Real>) -> Result<Vec<Clearance>> {
        self.at_state(state, |posture| {
            let describe = |pair| self.describe(posture, &pair);
            all(robot::Clearance::EMPTY, |out| posture.pairs_within(distance.0, out), describe)
                .into_iter()
                .collect()
        })
    }

    /// Where a link is in the world.
    fn link_pose(&self, state: &Bound<PyAny>, link: &str) -> Result<Pose> {
        let index = self.robot.get().link(link)?;
        self.at_state(state, |posture| {
            posture.link_pose(index).map(Pose).ok_or_else(|| missing(link))
        })
    }

    /// The `(6, n)` Jacobian of a link's origin in the world's axes: linear rows, then angular.
    fn jacobian(&self, state: &Bound<PyAny>, link: &str) -> Result<Py<PyAny>> {
        let (index, mut columns) =
            (self.robot.get().link(link)?, vec![Twist::ZERO; self.joint_count()]);
        self.at_state(state, |posture| {
            let origin = posture.link_pose(index).ok_or_else(|| missing(link))?.position;
            Ok(posture.jacobian(index, origin, &mut columns).map(drop)?)
        })?;
        let row = |row: usize| {
            columns.iter().map(move |it| [it.linear, it.angular][row / 3][row % 3].to_f64())
        };
        Ok(shaped(state.py(), (0..6).flat_map(row).collect(), &[6, columns.len()])?)
    }

    /// Checks the whole of a straight line in joint space, in at most `budget` steps.
    #[pyo3(signature = (start, end, *, budget = 1000000))]
    fn check_motion(
        &self,
        py: Python,
        start: &Bound<PyAny>,
        end: &Bound<PyAny>,
        budget: u32,
    ) -> Result<MotionCheck> {
        let (start, end) = (self.robot.get().state(start)?, self.robot.get().state(end)?);
        let (verdict, fraction) = py.detach(|| {
            self.with(&self.see(), |checker, frames| {
                advance(checker, [&start, &end], budget, frames)
            })
        })?;
        let blocked_by =
            if let Verdict::Blocked(a, b) = verdict { Some(self.names((a, b))) } else { None };
        Ok(MotionCheck { free: verdict == Verdict::Free, fraction, blocked_by })
    }

    /// `collides` for each row of `(n, joints)` states.
    fn collides_many(&self, states: &Bound<PyAny>) -> Result<Py<PyAny>> {
        Ok(flat(states.py(), self.each_state(states, |posture| posture.collides())?))
    }

    /// The least distance in each row of `(n, joints)` states. It is infinite if no pair is checked.
    fn clearance_many(&self, states: &Bound<PyAny>) -> Result<Py<PyAny>> {
        let least = |posture: &Posture| {
            posture.clearance().map_or(f64::INFINITY, |it| it.distance.to_f64())
        };
        Ok(flat(states.py(), self.each_state(states, least)?))
    }

    /// `check_motion` for each row of `(n, joints)` starts and ends. Either may be one state for all.
    #[pyo3(signature = (starts, ends, *, budget = 1000000))]
    fn check_motions(
        &self,
        py: Python,
        starts: &Bound<PyAny>,
        ends: &Bound<PyAny>,
        budget: u32,
    ) -> Result<MotionChecks> {
        let ends = Ends::new(starts, ends, self.joint_count(), 1)?;
        let checks = self.each_row(py, ends.count, |checker, row, frames| {
            advance(checker, ends.row(row), budget, frames)
        })?;
        let each =
            |holds: fn(&Verdict) -> bool| flat(py, checks.iter().map(|it| holds(&it.0)).collect());
        Ok(MotionChecks {
            free: each(|verdict| *verdict == Verdict::Free),
            blocked: each(|verdict| matches!(verdict, Verdict::Blocked(..))),
            fraction: flat(py, checks.iter().map(|it| it.1).collect()),
        })
    }
}

record! {
    /// How near two parts are.
    Clearance {
        /// The gap less their paddings. It is 0 or less if they touch.
        distance: f64,
        pair: (Name, Name),
        /// The closest point on each.
        points: (Floats, Floats),
        /// The way that the first must move to get clear.
        normal: Floats,
        /// How fast the distance grows with each joint.
        gradient: Floats,
    }
}

record! {
    /// Whether a motion is free, which is also its truth. If it is not and nothing blocks it, the budget ran out.
    MotionCheck is true if free {
        free: bool,
        /// It is free up to this share.
        fraction: f64,
        blocked_by: Option<(Name, Name)>,
    }
}

record! {
    /// Arrays with a row for each motion. One that is neither free nor blocked ran out of budget.
    MotionChecks {
        free: Py<PyAny>,
        blocked: Py<PyAny>,
        /// Each is free up to this share.
        fraction: Py<PyAny>,
    }
}
