//! Building a robot from links that are written in code.

use core::ffi::c_char;

use samehit::robot::{Joint, Link, RobotBuilder};
use samehit::{Pose, Shape};

use crate::arguments::{Input, text};
use crate::builders::SamehitBuffers;
use crate::memory::Arena;
use crate::numbers::*;
use crate::result::*;
use crate::robot::*;
use crate::shape::*;
use crate::vectors::*;

/// How a link moves on its parent.
pub type SamehitLinkKind = u32;
/// It does not.
pub const SAMEHIT_LINK_FIXED: SamehitLinkKind = 0;
/// It turns about its axis between limits.
pub const SAMEHIT_LINK_REVOLUTE: SamehitLinkKind = 1;
/// It turns without limit.
pub const SAMEHIT_LINK_CONTINUOUS: SamehitLinkKind = 2;
/// It slides along its axis between limits.
pub const SAMEHIT_LINK_PRISMATIC: SamehitLinkKind = 3;

/// A link and the joint above it, as in a URDF. Of the root, only the name and the shapes are read. Start
/// from zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitLinkDesc {
    /// The joint's least value.
    pub lower: SamehitWide,
    /// Its greatest.
    pub upper: SamehitWide,
    /// For a mimic, what the other joint's value is multiplied by.
    pub multiplier: SamehitWide,
    /// What is then added.
    pub offset: SamehitWide,
    /// The link's name.
    pub name: *const c_char,
    /// That of a joint that moves.
    pub joint_name: *const c_char,
    /// Its shapes, in its own frame. They are copied.
    pub shapes: *const SamehitPlaced,
    /// How many there are.
    pub shape_count: usize,
    /// An earlier link.
    pub parent: u32,
    /// How it moves.
    pub kind: SamehitLinkKind,
    /// Where it is on its parent at a value of zero.
    pub origin: SamehitPose,
    /// In its own frame.
    pub axis: SamehitDir,
    /// It follows another joint, and takes no value.
    pub is_mimic: SamehitBool,
    /// The link of that joint.
    pub mimicked_link: u32,
    /// Zero.
    pub reserved: [u32; 4],
}

/// Two links. It never grows.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitLinkPair {
    /// One.
    pub a: u32,
    /// The other.
    pub b: u32,
}

/// A robot to build. Start from zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitRobotDesc {
    /// The root first, and parents before children.
    pub links: *const SamehitLinkDesc,
    /// From 1 to 255.
    pub link_count: usize,
    /// Pairs that are never checked.
    pub ignored: *const SamehitLinkPair,
    /// How many there are.
    pub ignored_count: usize,
    /// Links with one moving joint between them are checked too.
    pub checks_neighbors: SamehitBool,
    /// Zero.
    pub reserved: [u32; 4],
}

inputs!(SamehitLinkDesc, SamehitRobotDesc);

impl SamehitLinkDesc {
    unsafe fn joint(&self) -> Outcome<Joint<'static>> {
        let (name, axis) = (|| text(self.joint_name, "joint_name"), || self.axis.get());
        let joint = match self.kind {
            SAMEHIT_LINK_FIXED => Joint::FIXED,
            SAMEHIT_LINK_REVOLUTE => {
                Joint::revolute(name()?, axis()?, wide(self.lower), wide(self.upper))
            }
            SAMEHIT_LINK_CONTINUOUS => Joint::continuous(name()?, axis()?),
            SAMEHIT_LINK_PRISMATIC => {
                Joint::prismatic(name()?, axis()?, wide(self.lower), wide(self.upper))
            }
            _ => bad_enum!(link.kind),
        };
        let joint = joint.at(self.origin.get());
        if self.is_mimic == 0 {
            return Ok(joint);
        }
        Ok(joint.mimicking(
            link_index(self.mimicked_link)?,
            wide(self.multiplier),
            wide(self.offset),
        ))
    }

    unsafe fn get<'s>(&self, is_root: bool, shapes: &'s [(Shape<'s>, Pose)]) -> Outcome<Link<'s>> {
        self.check("a link")?;
        let name = text(self.name, "a link's name")?;
        Ok(if is_root {
            Link::root(name, shapes)
        } else {
            Link::new(name, link_index(self.parent)?, self.joint()?, shapes)
        })
    }
}

/// As for a compound, there is no room yet to convert the links, so this adds up the needs of each link and
/// of each shape alone. Only the bits of ignored pairs grow faster than that.
unsafe fn sizes(desc: &SamehitRobotDesc) -> Outcome<[usize; 2]> {
    let links = list!(desc.links, desc.link_count);
    let (mut out, mut shape_count) = (links.len().saturating_mul(links.len()).div_ceil(8), 0usize);
    for (index, link) in links.iter().enumerate() {
        out = out.saturating_add(RobotBuilder::new(&[link.get(index == 0, &[])?]).bytes_needed());
        for shape in list!(link.shapes, link.shape_count) {
            out = out.saturating_add(
                RobotBuilder::new(&[Link::root("", &[shape.parts()?])]).bytes_needed(),
            );
            shape_count += 1;
        }
    }
    let scratch = Arena::measure(|arena| {
        arena.take::<Link>(links.len());
        arena.take::<(Shape, Pose)>(shape_count);
        arena.take::<(u8, u8)>(desc.ignored_count);
    })?;
    Ok([out, scratch])
}

/// The buffers for a robot.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_robot_sizes(
    desc: *const SamehitRobotDesc,
    buffers: *mut SamehitBuffers,
) -> SamehitResult {
    call(|| out!(buffers).set(SamehitBuffers::of(sizes(&get!(desc))?)))
}

/// Builds a robot. The first `byte_count` bytes of `out` are then its cooked form.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_build_robot(
    desc: *const SamehitRobotDesc,
    buffers: *const SamehitBuffers,
    robot: *mut SamehitRobot,
) -> SamehitResult {
    call(|| {
        let (robot, desc) = (out!(robot), get!(desc));
        let (out, mut scratch) = get!(buffers).open(sizes(&desc)?)?;
        let descs = list!(desc.links, desc.link_count);
        let links = scratch.collect(descs, |_| Ok(Link::root("", &[])))?;
        for (index, (link, desc)) in links.iter_mut().zip(descs).enumerate() {
            let shapes =
                scratch.collect(list!(desc.shapes, desc.shape_count), SamehitPlaced::parts)?;
            *link = desc.get(index == 0, shapes)?;
        }
        let ignored = list!(desc.ignored, desc.ignored_count);
        let ignored =
            scratch.collect(ignored, |pair| Ok((link_index(pair.a)?, link_index(pair.b)?)))?;
        let builder =
            RobotBuilder::new(links).ignore(ignored).ignore_neighbors(desc.checks_neighbors == 0);
        robot.set(builder.build_into(&mut *out)?)
    })
}
