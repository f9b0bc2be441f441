//! A robot with the rules of its check, and the check of a motion.

use core::ffi::c_void;
use core::ptr;

use samehit::robot::{Attachment, Checker, LinkFrame, Motion, Part, Verdict};
use samehit::{Id, Memory, Real, RobotError, Wide};

use crate::arguments::{Input, MARK, require};
use crate::memory::{Arena, Kind, SHORT, Sealed, seal};
use crate::numbers::*;
use crate::result::*;
use crate::robot::*;
use crate::scene::*;
use crate::shape::*;
use crate::vectors::*;

/// Checks a robot against itself and a scene. It is not a certified safety function. It lives in your
/// memory, which must not move, and needs no clean-up. Every check writes to it, so give each thread one.
pub struct SamehitChecker {
    /// It has no scene, since the caller may change that between calls.
    rules: Checker<'static>,
    scene: *const SamehitScene,
    frames: &'static mut [LinkFrame],
    /// The two states that `motion` borrows.
    ends: *mut [Wide],
    motion: Option<Motion<'static>>,
}

impl Kind for SamehitChecker {
    const MAGIC: usize = 0x0C4E_C006;
}

/// What one side of a checked pair is.
pub type SamehitPartKind = u32;
/// A link.
pub const SAMEHIT_PART_LINK: SamehitPartKind = 0;
/// An attachment.
pub const SAMEHIT_PART_ATTACHED: SamehitPartKind = 1;
/// A collider of the scene.
pub const SAMEHIT_PART_COLLIDER: SamehitPartKind = 2;

/// One side of a checked pair. It never grows.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitPart {
    /// What it is.
    pub kind: SamehitPartKind,
    /// The link's number, the attachment's place or the collider's id.
    pub index: u32,
}

/// Two parts. It never grows.
#[repr(C)]
#[derive(Clone, Copy, Default)]
pub struct SamehitPartPair {
    /// One.
    pub a: SamehitPart,
    /// The other.
    pub b: SamehitPart,
}

/// An object that moves with a link. Start from zeros.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitAttachment {
    /// Its geometry.
    pub shape: SamehitShape,
    /// In the link's frame.
    pub pose: SamehitPose,
    /// The link.
    pub link: u32,
    /// Zero.
    pub reserved: [u32; 4],
}

/// The rules of a check. The lists are copied. Start from `samehit_checker_desc_default`.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitCheckerDesc {
    /// The robot.
    pub robot: SamehitRobot,
    /// Null, or a scene that outlives the checker. It may change between checks.
    pub scene: *const SamehitScene,
    /// Null, or a thickness to add to each link.
    pub padding: *const SamehitReal,
    /// Objects that it holds.
    pub attachments: *const SamehitAttachment,
    /// At most 256.
    pub attachment_count: usize,
    /// Pairs that may touch, such as fingers and what they hold.
    pub allowed: *const SamehitPartPair,
    /// How many there are.
    pub allowed_count: usize,
    /// Where the root link is.
    pub base: SamehitPose,
    /// A gap this small counts as a collision.
    pub margin: SamehitReal,
    /// Only colliders on one of these layers count.
    pub mask: u32,
    /// A motion may start too close, so long as no such pair closes.
    pub is_leaving: SamehitBool,
    /// Set by the function that gives the defaults. Leave it.
    pub mark: u32,
    /// Zero.
    pub reserved: [u32; 4],
}

/// What the check of a motion has found.
pub type SamehitVerdict = u32;
/// The budget ran out. Advance again.
pub const SAMEHIT_VERDICT_UNFINISHED: SamehitVerdict = 0;
/// Nothing collides anywhere along it.
pub const SAMEHIT_VERDICT_FREE: SamehitVerdict = 1;
/// Two parts collide, or nearly do.
pub const SAMEHIT_VERDICT_BLOCKED: SamehitVerdict = 2;

/// How far the check of a motion has come.
#[repr(C)]
#[derive(Clone, Copy)]
pub struct SamehitProgress {
    /// What it has found.
    pub verdict: SamehitVerdict,
    /// The share of the motion that is known to be free.
    pub verified: SamehitUnit,
    /// The parts, if it is blocked.
    pub blocked_by: SamehitPartPair,
    /// Zero.
    pub reserved: [u32; 4],
}

inputs!(marked SamehitCheckerDesc);
inputs!(SamehitAttachment);

impl SamehitPart {
    pub(crate) fn get(self) -> Outcome<Part> {
        Ok(match self.kind {
            SAMEHIT_PART_LINK => Part::Link(link_index(self.index)?),
            SAMEHIT_PART_ATTACHED => {
                Part::Attached(self.index.try_into().map_err(|_| RobotError::NoSuchObject)?)
            }
            SAMEHIT_PART_COLLIDER => Part::Collider(Id(self.index)),
            _ => bad_enum!(part.kind),
        })
    }
}

impl From<(Part, Part)> for SamehitPartPair {
    fn from((a, b): (Part, Part)) -> Self {
        let [a, b] = [a, b].map(|part| match part {
            Part::Link(link) => SamehitPart { kind: SAMEHIT_PART_LINK, index: link.into() },
            Part::Attached(index) => {
                SamehitPart { kind: SAMEHIT_PART_ATTACHED, index: index.into() }
            }
            Part::Collider(Id(index)) => SamehitPart { kind: SAMEHIT_PART_COLLIDER, index },
            _ => SamehitPart { kind: SAMEHIT_PART_ATTACHED, index: u32::MAX },
        });
        Self { a, b }
    }
}

impl SamehitPartPair {
    pub(crate) fn get(&self) -> Outcome<(Part, Part)> {
        Ok((self.a.get()?, self.b.get()?))
    }
}

impl SamehitAttachment {
    fn get(&self) -> Outcome<Attachment<'static>> {
        self.check("an attachment")?;
        Ok(Attachment::new(link_index(self.link)?, self.shape.get()?, self.pose.get())?)
    }
}

impl SamehitChecker {
    /// The rules with the scene as it is now, and the room to work in.
    pub(crate) unsafe fn open(&mut self) -> Outcome<(Checker<'static>, &mut [LinkFrame])> {
        let scene = self.scene;
        let rules = if scene.is_null() {
            self.rules
        } else {
            self.rules.with_scene(&handle!(scene).colliders)
        };
        Ok((rules, self.frames))
    }
}

/// At the origin, with no margin and no scene, and with no robot yet.
#[unsafe(no_mangle)]
pub extern "C" fn samehit_checker_desc_default() -> SamehitCheckerDesc {
    SamehitCheckerDesc {
        robot: SamehitRobot::NONE,
        scene: ptr::null(),
        padding: ptr::null(),
        attachments: ptr::null(),
        attachment_count: 0,
        allowed: ptr::null(),
        allowed_count: 0,
        base: samehit::Pose::IDENTITY.into(),
        margin: 0,
        mask: u32::MAX,
        is_leaving: 0,
        mark: MARK,
        reserved: [0; _],
    }
}

fn checker_size(desc: &SamehitCheckerDesc) -> Outcome<usize> {
    let robot = desc.robot.get()?;
    Arena::measure(|arena| {
        arena.take::<Sealed<SamehitChecker>>(1);
        arena.take::<LinkFrame>(robot.link_count());
        arena.take::<Wide>(2 * robot.joint_count());
        arena.take::<Attachment>(desc.attachment_count);
        arena.take::<(Part, Part)>(desc.allowed_count);
        arena.take::<Real>(robot.link_count());
    })
}

/// The bytes that a checker needs.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_checker_size(
    desc: *const SamehitCheckerDesc,
    size: *mut usize,
) -> SamehitResult {
    call(|| out!(size).set(checker_size(&get!(desc))?))
}

/// Makes a checker in `memory`. It is cheap, so make it again whenever a rule changes.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_checker_init(
    memory: *mut c_void,
    size: usize,
    desc: *const SamehitCheckerDesc,
    checker: *mut *mut SamehitChecker,
) -> SamehitResult {
    call(|| {
        let (checker, desc) = (out!(checker), get!(desc));
        let (robot, mut arena) =
            (desc.robot.get()?, Arena::new(memory, size, checker_size(&desc)?, "memory")?);
        let (attachments, allowed) = (
            list!(desc.attachments, desc.attachment_count),
            list!(desc.allowed, desc.allowed_count),
        );
        let padding =
            reals(list!(desc.padding, if desc.padding.is_null() { 0 } else { robot.link_count() }));
        let mut rules = Checker::new(robot)
            .at(desc.base.get())
            .with_mask(desc.mask)
            .with_margin(real(desc.margin))?;

        // `memory` may hold the checker that this replaces, so all is tried before any of it is written.
        if !desc.scene.is_null() {
            let _ = handle!(desc.scene);
        }
        if !padding.is_empty() {
            rules.with_padding(padding)?;
        }
        require(
            attachments.len() <= 256,
            SAMEHIT_ERROR_ROBOT,
            "there are more than 256 attachments",
        )?;
        for attachment in attachments {
            rules.with_attachments(&[attachment.get()?])?;
        }
        allowed.iter().try_for_each(|pair| pair.get().map(drop))?;

        let place = arena.take(1).ok_or(SHORT)?;
        let frames = arena.lend(robot.link_count(), LinkFrame::EMPTY).ok_or(SHORT)?;
        let ends = arena.lend(2 * robot.joint_count(), Wide::ZERO).ok_or(SHORT)?;
        rules = rules.with_attachments(arena.collect(attachments, SamehitAttachment::get)?)?;
        rules = rules.allowing(arena.collect(allowed, SamehitPartPair::get)?);
        if !padding.is_empty() {
            rules = rules.with_padding(arena.collect(padding, |&thickness| Ok(thickness))?)?;
        }
        if desc.is_leaving != 0 {
            rules = rules.leaving();
        }
        checker.set(seal(
            place,
            SamehitChecker { rules, scene: desc.scene, frames, ends, motion: None },
        ))
    })
}

/// Starts the check of a straight line between two states, in place of any earlier one. It copies both.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_checker_begin_motion(
    checker: *mut SamehitChecker,
    from: *const SamehitWide,
    to: *const SamehitWide,
    count: usize,
) -> SamehitResult {
    call(|| {
        let (checker, from, to) =
            (handle!(mut checker), wides(list!(from, count)), wides(list!(to, count)));
        let needed = checker.ends.len() / 2;
        if count != needed {
            return Err(
                RobotError::JointCount { found: count as u32, needed: needed as u32 }.into()
            );
        }
        checker.motion = None;
        let ends = &mut *checker.ends;
        ends.iter_mut().zip(from.iter().chain(to)).for_each(|(to, from)| *to = *from);
        let (from, to) = ends.split_at_checked(count).ok_or(SHORT)?;
        checker.motion = Some(Motion::new(from, to));
        Ok(())
    })
}

/// Checks more of the motion, in at most `budget` steps. It covers the whole path and cannot skip a thin
/// plate. How the steps are split over calls does not change the outcome.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn samehit_checker_advance(
    checker: *mut SamehitChecker,
    budget: u32,
    progress: *mut SamehitProgress,
) -> SamehitResult {
    call(|| {
        let (checker, progress) = (handle!(mut checker), out!(progress));
        let mut motion =
            checker.motion.ok_or(Failure::Argument(SAMEHIT_ERROR_ROBOT, "no motion was begun"))?;
        let (rules, frames) = checker.open()?;
        let (verdict, blocked_by) = match rules.advance(&mut motion, budget, frames)? {
            Verdict::Free => (SAMEHIT_VERDICT_FREE, SamehitPartPair::default()),
            Verdict::Blocked(a, b) => (SAMEHIT_VERDICT_BLOCKED, (a, b).into()),
            _ => (SAMEHIT_VERDICT_UNFINISHED, SamehitPartPair::default()),
        };
        checker.motion = Some(motion);
        progress.set(SamehitProgress {
            verdict,
            verified: motion.verified().to_bits(),
            blocked_by,
            reserved: [0; _],
        })
    })
}
