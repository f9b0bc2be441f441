//! A cooked robot's bytes. `docs/formats.md` has the layout as a table.
//!
//! After the envelope come two counts, then the links, the shapes, a row of ignore bits for each
//! link, the names, and the cooked geometry that the shapes point to.

use core::ops::Range;

use super::extent::Extent;
use super::joint::{Joint, JointKind, Mimic};
use crate::cooked::{self, HEADER, triple_at, u8_at, u16_at, u32_at, u64_at, write, write_i32s};
use crate::math::Fine;
use crate::shape::record;
use crate::{Dir, Error, Pose, Rotation, Shape, Vec3, Wide};

pub(super) const VERSION: u16 = 1;

const LINK_COUNT: usize = HEADER;
const JOINT_COUNT: usize = HEADER + 1;
const SHAPE_COUNT: usize = HEADER + 2;
const LINKS: usize = HEADER + 4;

/// Where the tables lie.
#[derive(Clone, Copy)]
pub(super) struct RobotLayout {
    pub links: u8,
    pub joints: u8,
    pub shapes: u16,
}

impl RobotLayout {
    pub fn read(bytes: &[u8]) -> Self {
        Self {
            links: u8_at(bytes, LINK_COUNT),
            joints: u8_at(bytes, JOINT_COUNT),
            shapes: u16_at(bytes, SHAPE_COUNT),
        }
    }

    pub fn write(self, bytes: &mut [u8]) {
        write(bytes, LINK_COUNT, [self.links, self.joints]);
        write(bytes, SHAPE_COUNT, self.shapes.to_le_bytes());
    }

    pub fn link(index: u8) -> usize {
        LINKS + usize::from(index) * LinkRecord::LEN
    }

    pub fn shape(self, index: u16) -> usize {
        Self::link(self.links) + usize::from(index) * ShapeRecord::LEN
    }

    /// The byte and the bit that are set when a pair of links is ignored.
    pub fn ignore_bit(self, a: u8, b: u8) -> (usize, u8) {
        let row = usize::from(self.links.div_ceil(8));
        (self.shape(self.shapes) + usize::from(a) * row + usize::from(b / 8), 1 << (b % 8))
    }

    pub fn names(self) -> usize {
        self.ignore_bit(self.links, 0).0
    }
}

/// One link and the joint above it.
#[derive(Clone, Copy)]
pub(super) struct LinkRecord<'a>(&'a [u8; LinkRecord::LEN]);

/// What a link's record holds besides its joint.
#[derive(Default)]
pub(super) struct LinkFields {
    pub parent: u8,
    pub variable: u8,
    pub shapes: Range<u16>,
    pub names_at: u32,
    /// Of the link's name and the joint's.
    pub name_lengths: [u8; 2],
    pub extent: Extent,
}

impl<'a> LinkRecord<'a> {
    const LEN: usize = 132;

    const PARENT: usize = 0;
    const KIND: usize = 1;
    const VARIABLE: usize = 2;
    const MIMICKED: usize = 3;
    const OFFSET: usize = 4;
    const ROTATION: usize = 28;
    const AXIS: usize = 44;
    const LIMITS: usize = 56;
    const MIMIC: usize = 72;
    const SHAPES: usize = 88;
    const NAMES: usize = 92;
    const NAME_LENGTHS: usize = 96;
    const EXTENT: usize = 100;

    /// Stands for no link in the `MIMICKED` field.
    const NO_LINK: u8 = u8::MAX;

    pub fn at(bytes: &'a [u8], index: u8) -> Self {
        let record = bytes.get(RobotLayout::link(index)..).and_then(<[u8]>::first_chunk);
        Self(record.unwrap_or(&[0; LinkRecord::LEN]))
    }

    pub fn encode(joint: &Joint<'_>, fields: &LinkFields) -> [u8; LinkRecord::LEN] {
        let mut bytes = [0; LinkRecord::LEN];
        let no_mimic = Mimic { link: Self::NO_LINK, multiplier: Wide::ZERO, offset: Wide::ZERO };
        let mimic = joint.mimic.unwrap_or(no_mimic);
        write(&mut bytes, 0, [fields.parent, joint.kind as u8, fields.variable, mimic.link]);
        for (at, values) in [
            (Self::OFFSET, &joint.offset.0[..]),
            (Self::LIMITS, &joint.limits.map(Wide::to_bits)),
            (Self::MIMIC, &[mimic.multiplier, mimic.offset].map(Wide::to_bits)),
        ] {
            for (index, value) in values.iter().enumerate() {
                write(&mut bytes, at + 8 * index, value.to_le_bytes());
            }
        }
        write_i32s(&mut bytes, Self::ROTATION, &joint.rotation.to_bits());
        write_i32s(&mut bytes, Self::AXIS, &joint.axis.to_bits());
        write(&mut bytes, Self::SHAPES, fields.shapes.start.to_le_bytes());
        write(&mut bytes, Self::SHAPES + 2, fields.shapes.end.to_le_bytes());
        write(&mut bytes, Self::NAMES, fields.names_at.to_le_bytes());
        write(&mut bytes, Self::NAME_LENGTHS, fields.name_lengths);
        let Extent { center, half_extents, radius, reach } = fields.extent;
        write_i32s(&mut bytes, Self::EXTENT, &center.to_bits());
        write_i32s(&mut bytes, Self::EXTENT + 12, &half_extents.to_bits());
        write_i32s(&mut bytes, Self::EXTENT + 24, &[radius as i32, reach as i32]);
        bytes
    }

    pub fn parent(self) -> u8 {
        self.0[Self::PARENT]
    }

    pub fn kind(self) -> Option<JointKind> {
        use JointKind::{Continuous, Fixed, Prismatic, Revolute};
        [Fixed, Revolute, Continuous, Prismatic].get(usize::from(self.0[Self::KIND])).copied()
    }

    /// Whether the joint turns about its axis.
    pub fn turns(self) -> bool {
        matches!(self.kind(), Some(JointKind::Revolute | JointKind::Continuous))
    }

    /// Where in a state the joint's value is, or that of the joint it mimics.
    pub fn variable(self) -> usize {
        self.0[Self::VARIABLE].into()
    }

    pub fn mimic(self) -> Option<Mimic> {
        let link = self.0[Self::MIMICKED];
        let [multiplier, offset] = [self.wide(Self::MIMIC), self.wide(Self::MIMIC + 8)];
        (link != Self::NO_LINK).then_some(Mimic { link, multiplier, offset })
    }

    pub fn offset(self) -> Fine {
        let along = |at: usize| self.wide(Self::OFFSET + at).to_bits();
        Fine([along(0), along(8), along(16)])
    }

    /// Whether the joint's origin has a rotation.
    pub fn is_turned(self) -> bool {
        self.rotation_bits() != Rotation::IDENTITY.to_bits()
    }

    pub fn rotation(self) -> Rotation {
        Rotation::from_bits(self.rotation_bits()).unwrap_or_default()
    }

    fn rotation_bits(self) -> [i32; 4] {
        let [x, y, z] = triple_at(self.0, Self::ROTATION);
        [x, y, z, cooked::i32_at(self.0, Self::ROTATION + 12)]
    }

    pub fn axis(self) -> Dir {
        Dir::from_bits(triple_at(self.0, Self::AXIS)).unwrap_or(Dir::X)
    }

    pub fn limits(self) -> [Wide; 2] {
        [self.wide(Self::LIMITS), self.wide(Self::LIMITS + 8)]
    }

    pub fn shapes(self) -> Range<u16> {
        u16_at(self.0, Self::SHAPES)..u16_at(self.0, Self::SHAPES + 2)
    }

    /// The link's name and the joint's, from the robot's bytes.
    pub fn names(self, bytes: &[u8]) -> Option<[&str; 2]> {
        let [link, joint] = cooked::read(self.0, Self::NAME_LENGTHS).map(usize::from);
        let names = bytes.get(u32_at(self.0, Self::NAMES) as usize..)?.get(..link + joint)?;
        let (link, joint) = names.split_at_checked(link)?;
        Some([str::from_utf8(link).ok()?, str::from_utf8(joint).ok()?])
    }

    pub fn extent(self) -> Extent {
        Extent {
            center: Vec3::from_bits(triple_at(self.0, Self::EXTENT)),
            half_extents: Vec3::from_bits(triple_at(self.0, Self::EXTENT + 12)),
            radius: u32_at(self.0, Self::EXTENT + 24),
            reach: u32_at(self.0, Self::EXTENT + 28),
        }
    }

    fn wide(self, at: usize) -> Wide {
        Wide::from_bits(u64_at(self.0, at) as i64)
    }
}

/// One shape of a link: its pose, where its cooked geometry lies, and its kind and dimensions.
pub(super) struct ShapeRecord([u8; ShapeRecord::LEN]);

impl ShapeRecord {
    const LEN: usize = Self::SHAPE + record::LEN;

    const GEOMETRY: usize = record::POSE_LEN;
    const SHAPE: usize = Self::GEOMETRY + 8;

    pub fn at(bytes: &[u8], index: u16) -> Self {
        Self(cooked::read(bytes, RobotLayout::read(bytes).shape(index)))
    }

    pub fn encode(shape: &Shape<'_>, pose: Pose, geometry: Range<usize>) -> [u8; Self::LEN] {
        let mut bytes = [0; Self::LEN];
        record::write_pose(&mut bytes, 0, &pose);
        write_i32s(&mut bytes, Self::GEOMETRY, &[geometry.start as i32, geometry.end as i32]);
        write(&mut bytes, Self::SHAPE, record::encode(shape));
        bytes
    }

    pub fn pose(&self) -> Pose {
        record::pose_at(&self.0, 0)
    }

    /// Where in the robot's bytes the shape's cooked geometry lies.
    pub fn place(&self) -> Range<usize> {
        u32_at(&self.0, Self::GEOMETRY) as usize..u32_at(&self.0, Self::GEOMETRY + 4) as usize
    }

    fn geometry<'a>(&self, bytes: &'a [u8]) -> &'a [u8] {
        bytes.get(self.place()).unwrap_or_default()
    }

    /// The shape, with its cooked geometry checked in full.
    pub fn check<'a>(&self, bytes: &'a [u8]) -> Result<Shape<'a>, Error> {
        record::check(&self.0[Self::SHAPE..], self.geometry(bytes))
    }

    /// The shape of a record that has passed [`check`](Self::check).
    pub fn shape<'a>(&self, bytes: &'a [u8]) -> Shape<'a> {
        record::trusted(&self.0[Self::SHAPE..], self.geometry(bytes))
    }
}
