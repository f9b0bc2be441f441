//! How far a hit can be trusted.

use crate::{Digest, Digestible};

/// What kind of hit it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(feature = "defmt", derive(defmt::Format))]
#[non_exhaustive]
pub enum Status {
    /// An ordinary one, within the promised error.
    Plain,
    /// The query began inside the shape. The distance is zero and the normal is the way out.
    StartedInside,
    /// A search reached its cap. The answer is on the cautious side, too early or too deep, and may
    /// be off by more than the promised error. Only cylinders, cones and spinning cause this.
    #[doc(alias = "out of iterations")]
    Marked,
    /// It began inside, and the search for the shortest way out reached its cap. The way given does
    /// lead out. Only cylinders and cones cause this.
    MarkedInside,
}

impl Status {
    /// Whether the query began inside the shape.
    pub const fn started_inside(self) -> bool {
        matches!(self, Self::StartedInside | Self::MarkedInside)
    }

    /// Whether a search reached its cap.
    pub const fn is_marked(self) -> bool {
        matches!(self, Self::Marked | Self::MarkedInside)
    }

    pub(crate) const fn inside(marked: bool) -> Self {
        if marked { Self::MarkedInside } else { Self::StartedInside }
    }

    pub(crate) const fn marked_if(marked: bool) -> Self {
        if marked { Self::Marked } else { Self::Plain }
    }
}

impl Digestible for Status {
    fn digest_into(&self, digest: &mut Digest) {
        digest.add(&(*self as u8));
    }
}
