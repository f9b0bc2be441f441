//! Several robots as one, so that all can move in one check.

use super::joint::Joint;
use super::layout::{LinkFields, LinkRecord, RobotLayout, ShapeRecord, VERSION};
use super::model::Robot;
use crate::cooked::{self, Kind, write};
use crate::{Digest, Error, Key, Pose, RobotError};

/// Makes one [`Robot`] of several, each with a prefix for its names and a pose in the cell.
///
/// Link 0 is the cell, which has no shapes. The links of each robot follow in their own order, and
/// a state is the robots' states one after another. Each robot keeps its ignored pairs. Links of
/// different robots are checked, unless both are fixed to the cell.
///
/// ```
/// use samehit::robot::{CellBuilder, Checker, Joint, Link, LinkFrame, RobotBuilder};
/// use samehit::{Cuboid, Dir, Pose, Wide, vec3};
///
/// let boom = [(Cuboid::new(vec3!(0.5, 0.02, 0.02))?.into(), Pose::at(vec3!(0.5, 0, 0)))];
/// let links = [Link::root("base", &[]), Link::new("boom", 0, Joint::continuous("swing", Dir::Z), &boom)];
/// let (mut one, mut both) = ([0; 512], [0; 1024]);
/// let arm = RobotBuilder::new(&links).build_into(&mut one)?;
/// let robots = [("left/", arm, Pose::IDENTITY), ("right/", arm, Pose::at(vec3!(1.5, 0, 0)))];
/// let cell = CellBuilder::new(&robots).build_into(&mut both)?;
///
/// assert_eq!(cell.find_link("right/boom"), Some(4));
/// let facing = [Wide::ZERO, Wide::lit("3.14")];
/// assert!(Checker::new(cell).posture(&facing, &mut [LinkFrame::EMPTY; 5])?.collides());
/// # Ok::<(), samehit::Error>(())
/// ```
#[derive(Clone, Copy, Debug)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
pub struct CellBuilder<'a> {
    robots: &'a [(&'a str, Robot<'a>, Pose)],
}

const ROOT: &str = "cell";

/// A link of one of the robots.
#[derive(Clone, Copy)]
struct CellLink<'a> {
    prefix: &'a str,
    robot: Robot<'a>,
    link: u8,
}

impl<'a> CellLink<'a> {
    /// The link's name and its joint's, each in two pieces. A fixed joint has none.
    fn names(self) -> [[&'a str; 2]; 2] {
        let [link, joint] =
            self.robot.record(self.link).names(self.robot.as_bytes()).unwrap_or_default();
        [[self.prefix, link], [if joint.is_empty() { "" } else { self.prefix }, joint]]
    }
}

fn length([prefix, name]: [&str; 2]) -> usize {
    prefix.len() + name.len()
}

fn are_same(a: [&str; 2], b: [&str; 2]) -> bool {
    length(a) == length(b) && a[0].bytes().chain(a[1].bytes()).eq(b[0].bytes().chain(b[1].bytes()))
}

impl<'a> CellBuilder<'a> {
    /// A cell of these robots.
    pub const fn new(robots: &'a [(&'a str, Robot<'a>, Pose)]) -> Self {
        Self { robots }
    }

    /// The length of the cell's bytes. The geometry of a robot that is there twice is stored once.
    pub fn bytes_needed(&self) -> usize {
        let names = self.links().flat_map(CellLink::names).map(length);
        let geometry = (self.robots.iter().enumerate())
            .filter(|&(index, (_, robot, _))| self.first_like(*robot) == index)
            .map(|(_, (_, robot, _))| geometry_of(*robot).len());
        names.chain(geometry).fold(self.layout().names() + ROOT.len(), usize::saturating_add)
    }

    /// Writes the cell to the start of `out`.
    ///
    /// # Errors
    /// [`Error::Robot`] for over 255 links in all, or for a name that is taken or too long with its
    /// prefix; [`Error::OutsideWorld`]; or [`Error::BufferTooSmall`].
    pub fn build_into<'b>(&self, out: &'b mut [u8]) -> Result<Robot<'b>, Error> {
        self.check()?;
        let needed = self.bytes_needed();
        let out = out.get_mut(..needed).ok_or(Error::BufferTooSmall { needed })?;
        out.fill(0);
        self.layout().write(out);
        let geometry_at = self.write_links(out);
        self.write_shapes(out, geometry_at);
        let mut digest = Digest::new();
        for (prefix, robot, pose) in self.robots {
            digest.add(*prefix).add(&robot.key()).add(pose);
        }
        cooked::seal(out, Kind::Robot, VERSION, Key(digest.finish()));
        Robot::from_bytes(out)
    }

    /// The cell's bytes, for [`Robot::from_bytes`].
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
        let count = 1 + self.links().count();
        if count > usize::from(u8::MAX) {
            return Err(RobotError::LinkCount(count as u32).into());
        }
        for (index, names) in self.links().map(CellLink::names).enumerate() {
            let shares_a_name = |[link, joint]: [[&str; 2]; 2]| {
                are_same(link, names[0]) || (length(joint) > 0 && are_same(joint, names[1]))
            };
            if names.iter().any(|&name| length(name) > usize::from(u8::MAX))
                || are_same(["", ROOT], names[0])
                || self.links().take(index).map(CellLink::names).any(shares_a_name)
            {
                return Err(RobotError::Name(index as u8 + 1).into());
            }
        }
        if self.robots.iter().any(|(_, _, pose)| !pose.position.is_in_world()) {
            return Err(Error::OutsideWorld);
        }
        if self.total(|layout| layout.shapes.into()) > usize::from(u16::MAX)
            || self.bytes_needed() > i32::MAX as usize
        {
            return Err(RobotError::TooLarge.into());
        }
        Ok(())
    }

    fn links(&self) -> impl Iterator<Item = CellLink<'a>> + use<'a> {
        let robots = self.robots.iter();
        robots.flat_map(|&(prefix, robot, _)| {
            robot.links().map(move |link| CellLink { prefix, robot, link })
        })
    }

    fn total(&self, count: impl Fn(RobotLayout) -> usize) -> usize {
        self.robots.iter().map(|(_, robot, _)| count(RobotLayout::read(robot.as_bytes()))).sum()
    }

    fn layout(&self) -> RobotLayout {
        RobotLayout {
            links: (1 + self.total(|layout| layout.links.into())) as u8,
            joints: self.total(|layout| layout.joints.into()) as u8,
            shapes: self.total(|layout| layout.shapes.into()) as u16,
        }
    }

    /// The counts of all that comes before one of the robots.
    fn before(&self, index: usize) -> RobotLayout {
        Self::new(&self.robots[..index]).layout()
    }

    fn first_like(&self, robot: Robot<'_>) -> usize {
        self.robots.iter().position(|(_, other, _)| *other == robot).unwrap_or(0)
    }

    /// Writes the links with their names and ignored pairs, and returns where the names end.
    fn write_links(&self, out: &mut [u8]) -> usize {
        let (layout, mut names_at) = (self.layout(), self.layout().names());
        let mut put = |index: u8,
                       joint: &Joint<'_>,
                       mut fields: LinkFields,
                       names: [[&str; 2]; 2],
                       out: &mut [u8]| {
            (fields.names_at, fields.name_lengths) =
                (names_at as u32, names.map(|name| length(name) as u8));
            write(out, RobotLayout::link(index), LinkRecord::encode(joint, &fields));
            for piece in names.as_flattened() {
                out[names_at..][..piece.len()].copy_from_slice(piece.as_bytes());
                names_at += piece.len();
            }
        };
        put(0, &Joint::FIXED, LinkFields::default(), [["", ROOT], [""; 2]], out);
        for (index, &(prefix, robot, pose)) in self.robots.iter().enumerate() {
            let before = self.before(index);
            for link in robot.links() {
                let (record, own) = (robot.record(link), before.links + link);
                let above =
                    robot.parent(link).map(|(parent, joint)| (before.links + parent, joint));
                let (parent, mut joint) = above.unwrap_or((0, Joint::FIXED.at(pose)));
                joint.mimic.iter_mut().for_each(|mimic| mimic.link += before.links);
                let fields = LinkFields {
                    parent,
                    variable: before.joints.wrapping_add(record.variable() as u8),
                    shapes: before.shapes + record.shapes().start
                        ..before.shapes + record.shapes().end,
                    extent: record.extent(),
                    ..LinkFields::default()
                };
                put(own, &joint, fields, CellLink { prefix, robot, link }.names(), out);
                for other in robot.links().filter(|&other| robot.is_listed(link, other)) {
                    let (at, bit) = layout.ignore_bit(own, before.links + other);
                    out[at] |= bit;
                }
            }
        }
        names_at
    }

    fn write_shapes(&self, out: &mut [u8], mut free: usize) {
        let layout = self.layout();
        for (index, &(_, robot, _)) in self.robots.iter().enumerate() {
            let (first, geometry) = (self.first_like(robot), geometry_of(robot));
            for shape in 0..RobotLayout::read(robot.as_bytes()).shapes {
                let place = if first == index {
                    let place = ShapeRecord::at(robot.as_bytes(), shape).place();
                    let moved =
                        |at: usize| free + at.clamp(geometry.start, geometry.end) - geometry.start;
                    moved(place.start)..moved(place.end)
                } else {
                    ShapeRecord::at(out, self.before(first).shapes + shape).place()
                };
                let (own, pose) = robot.shape(shape);
                write(
                    out,
                    layout.shape(self.before(index).shapes + shape),
                    ShapeRecord::encode(&own, pose, place),
                );
            }
            if first == index {
                out[free..][..geometry.len()].copy_from_slice(&robot.as_bytes()[geometry.clone()]);
                free += geometry.len();
            }
        }
    }
}

/// Where a robot's bytes have its cooked geometry, which is last.
fn geometry_of(robot: Robot<'_>) -> core::ops::Range<usize> {
    let bytes = robot.as_bytes();
    let starts = (0..RobotLayout::read(bytes).shapes)
        .map(|shape| ShapeRecord::at(bytes, shape).place().start);
    starts.fold(bytes.len(), usize::min)..bytes.len()
}
