//! Writing a robot's bytes from a description in code.

use super::Robot;
use super::extent::Extent;
use super::joint::{Joint, JointKind};
use super::layout::{LinkFields, LinkRecord, RobotLayout, ShapeRecord, VERSION};
use super::model::is_in_world;
use crate::cooked::{self, HEADER, Kind, write};
use crate::shape::{Form, Parts, record};
use crate::{Digest, Error, Key, Pose, RobotError, Shape};

/// A link as [`RobotBuilder`] takes it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct Link<'a> {
    name: &'a str,
    parent: Option<u8>,
    joint: Joint<'a>,
    shapes: &'a [(Shape<'a>, Pose)],
}

impl<'a> Link<'a> {
    /// The first link, with its shapes and their poses in its frame.
    pub const fn root(name: &'a str, shapes: &'a [(Shape<'a>, Pose)]) -> Self {
        Self { name, parent: None, joint: Joint::FIXED, shapes }
    }

    /// A link that hangs by `joint` from the earlier link with index `parent`.
    pub const fn new(
        name: &'a str,
        parent: u8,
        joint: Joint<'a>,
        shapes: &'a [(Shape<'a>, Pose)],
    ) -> Self {
        Self { name, parent: Some(parent), joint, shapes }
    }
}

/// Makes a [`Robot`] from its links.
///
/// ```
/// use samehit::robot::{Joint, Link, RobotBuilder};
/// use samehit::{Capsule, Dir, Pose, real, vec3};
/// let arm = [(Capsule::new(real!(0.4), real!(0.05))?.into(), Pose::at(vec3!(0, 0.4, 0)))];
/// let links = [Link::root("base", &[]), Link::new("arm", 0, Joint::continuous("swing", Dir::Z), &arm)];
/// let mut bytes = [0; 512];
/// assert_eq!(RobotBuilder::new(&links).build_into(&mut bytes)?.link_count(), 2);
/// # Ok::<(), samehit::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct RobotBuilder<'a> {
    links: &'a [Link<'a>],
    ignored: &'a [(u8, u8)],
    ignores_neighbours: bool,
}

impl<'a> RobotBuilder<'a> {
    /// A robot of these links: the root first, and parents before children.
    pub const fn new(links: &'a [Link<'a>]) -> Self {
        Self { links, ignored: &[], ignores_neighbours: true }
    }

    /// Leaves these pairs of links out of self-collision checks.
    #[must_use]
    pub const fn ignore(self, pairs: &'a [(u8, u8)]) -> Self {
        Self { ignored: pairs, ..self }
    }

    /// Whether to ignore neighbours too, which is the default. Neighbours
    /// have one moving joint and no link with shapes between them. Links that are rigidly attached
    /// are never checked, whatever this says.
    #[must_use]
    pub const fn ignore_neighbors(self, ignore: bool) -> Self {
        Self { ignores_neighbours: ignore, ..self }
    }

    /// The length of the robot's bytes. Geometry that several shapes share is stored once.
    pub fn bytes_needed(&self) -> usize {
        let names = self.links.iter().map(|link| link.name.len() + link.joint.name.len());
        let geometry = (self.shapes().enumerate())
            .filter(|&(index, shape)| self.first_with_geometry_of(shape) == index)
            .map(|(_, shape)| record::geometry(shape).len());
        names.chain(geometry).fold(self.layout().names(), usize::saturating_add)
    }

    /// Writes the robot to the start of `out`.
    ///
    /// # Errors
    /// [`Error::Robot`] for a flaw in the description, [`Error::ShapeTooLarge`] or
    /// [`Error::OutsideWorld`] for a link that is too large, or [`Error::BufferTooSmall`].
    pub fn build_into<'b>(&self, out: &'b mut [u8]) -> Result<Robot<'b>, Error> {
        self.check()?;
        let needed = self.bytes_needed();
        let out = out.get_mut(..needed).ok_or(Error::BufferTooSmall { needed })?;
        out.fill(0);
        self.layout().write(out);
        let geometry_at = self.write_links(out)?;
        self.write_ignored(out);
        let key = self.key(&out[..geometry_at]);
        self.write_shapes(out, geometry_at);
        cooked::seal(out, Kind::Robot, VERSION, key);
        Robot::from_bytes(out)
    }

    /// The robot's bytes, for [`Robot::from_bytes`].
    ///
    /// # Errors
    /// As for [`build_into`](Self::build_into).
    #[cfg(feature = "alloc")]
    pub fn build(&self) -> Result<alloc::vec::Vec<u8>, Error> {
        self.check()?;
        let mut bytes = alloc::vec![0; self.bytes_needed()];
        self.build_into(&mut bytes)?;
        Ok(bytes)
    }

    fn check(&self) -> Result<(), Error> {
        let Ok(count @ 1..) = u8::try_from(self.links.len()) else {
            return Err(RobotError::LinkCount(self.links.len() as u32).into());
        };
        for (index, link) in (0..count).zip(self.links) {
            self.check_link(index, link)?;
            Extent::around(link.shapes)?;
            if !is_in_world(link.joint.offset) {
                return Err(Error::OutsideWorld);
            }
        }
        if let Some(link) = self.ignored.iter().map(|&(a, b)| a.max(b)).find(|&l| l >= count) {
            return Err(RobotError::NoSuchLink(link).into());
        }
        if self.shapes().count() > usize::from(u16::MAX) || self.bytes_needed() > i32::MAX as usize
        {
            return Err(RobotError::TooLarge.into());
        }
        Ok(())
    }

    fn check_link(&self, index: u8, link: &Link<'_>) -> Result<(), RobotError> {
        let joint = &link.joint;
        let moves = joint.kind != JointKind::Fixed;
        let is_driven = |link: u8| self.links.get(usize::from(link)).map(|l| l.joint.is_driven());
        let shares_a_name = |other: &Link<'_>| {
            other.name == link.name
                || (moves && other.joint.kind != JointKind::Fixed && other.joint.name == joint.name)
        };
        if link.parent.map_or(index > 0, |parent| parent >= index) {
            Err(RobotError::Parent(index))
        } else if joint.limits[0] > joint.limits[1] {
            Err(RobotError::Limits(index))
        } else if joint.mimic.is_some_and(|mimic| !moves || is_driven(mimic.link) != Some(true)) {
            Err(RobotError::Mimic(index))
        } else if link.name.len().max(joint.name.len()) > usize::from(u8::MAX)
            || self.links.iter().take(index.into()).any(shares_a_name)
        {
            Err(RobotError::Name(index))
        } else if link.shapes.iter().any(|(shape, _)| !suits_a_link(shape)) {
            Err(RobotError::Shape(index))
        } else {
            Ok(())
        }
    }

    fn layout(&self) -> RobotLayout {
        RobotLayout {
            links: self.links.len() as u8,
            joints: self.driven_before(self.links.len()),
            shapes: self.shapes().count() as u16,
        }
    }

    fn driven_before(&self, link: usize) -> u8 {
        self.links.iter().take(link).filter(|link| link.joint.is_driven()).count() as u8
    }

    fn placed_shapes(&self) -> impl Iterator<Item = &'a (Shape<'a>, Pose)> + use<'a> {
        self.links.iter().flat_map(|link| link.shapes)
    }

    fn shapes(&self) -> impl Iterator<Item = &'a Shape<'a>> + use<'a> {
        self.placed_shapes().map(|(shape, _)| shape)
    }

    fn first_with_geometry_of(&self, shape: &Shape<'_>) -> usize {
        let geometry = record::geometry(shape);
        self.shapes().position(|other| record::geometry(other) == geometry).unwrap_or(0)
    }

    /// Writes the links and their names, and returns where the names end.
    fn write_links(&self, out: &mut [u8]) -> Result<usize, Error> {
        let (mut names_at, mut shapes_at) = (self.layout().names(), 0);
        for (index, link) in (0..u8::MAX).zip(self.links) {
            let fields = LinkFields {
                parent: link.parent.unwrap_or(0),
                variable: self.driven_before(link.joint.mimic.map_or(index, |m| m.link).into()),
                shapes: shapes_at..shapes_at + link.shapes.len() as u16,
                names_at: names_at as u32,
                name_lengths: [link.name, link.joint.name].map(|name| name.len() as u8),
                extent: Extent::around(link.shapes)?,
            };
            write(out, RobotLayout::link(index), LinkRecord::encode(&link.joint, &fields));
            shapes_at = fields.shapes.end;
            for name in [link.name, link.joint.name] {
                out[names_at..][..name.len()].copy_from_slice(name.as_bytes());
                names_at += name.len();
            }
        }
        Ok(names_at)
    }

    fn write_ignored(&self, out: &mut [u8]) {
        let layout = self.layout();
        let all = (0..layout.links).flat_map(|a| (0..=a).map(move |b| (a, b)));
        let implied =
            all.filter(|&(a, b)| a == b || (self.ignores_neighbours && self.are_neighbours(a, b)));
        for (a, b) in implied.chain(self.ignored.iter().copied()) {
            for (at, bit) in [layout.ignore_bit(a, b), layout.ignore_bit(b, a)] {
                out[at] |= bit;
            }
        }
    }

    fn are_neighbours(&self, a: u8, b: u8) -> bool {
        let (mut ends, mut moving_joints, mut has_shapes_between) = ([a, b], 0, false);
        // A parent's index is below its child's, so the higher index is never the common ancestor.
        while ends[0] != ends[1] {
            let end = &mut ends[usize::from(ends[1] > ends[0])];
            let link = &self.links[usize::from(*end)];
            moving_joints += u32::from(link.joint.kind != JointKind::Fixed);
            *end = link.parent.unwrap_or(0);
            has_shapes_between |=
                ![a, b].contains(end) && !self.links[usize::from(*end)].shapes.is_empty();
        }
        moving_joints == 0 || (moving_joints == 1 && !has_shapes_between)
    }

    /// Hashes the tables while the shapes' records are still blank, because those hold offsets
    /// that depend on the meshes' trees.
    fn key(&self, tables: &[u8]) -> Key {
        let mut digest = Digest::new();
        digest.add_bytes(&tables[HEADER..]);
        for (shape, pose) in self.placed_shapes() {
            digest.add(shape).add(pose);
        }
        Key(digest.finish())
    }

    fn write_shapes(&self, out: &mut [u8], mut free: usize) {
        let layout = self.layout();
        for (index, (shape, pose)) in (0..u16::MAX).zip(self.placed_shapes()) {
            let first = self.first_with_geometry_of(shape) as u16;
            let place = if first == index {
                let geometry = record::geometry(shape);
                out[free..][..geometry.len()].copy_from_slice(geometry);
                free += geometry.len();
                free - geometry.len()..free
            } else {
                ShapeRecord::at(out, first).place()
            };
            write(out, layout.shape(index), ShapeRecord::encode(shape, *pose, place));
        }
    }
}

/// A link's shapes are bounded, and are stored with the robot.
fn suits_a_link(shape: &Shape) -> bool {
    match shape.form() {
        Form::Convex(_) | Form::Surface(_) | Form::Parts(Parts::Compound(..)) => {
            record::is_first_version(&record::encode(shape))
        }
        Form::Plane(_) | Form::Parts(Parts::Points(_) | Parts::Voxels(..)) => false,
    }
}
