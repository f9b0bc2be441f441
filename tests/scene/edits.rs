//! Voxels and terrain after edits, against the same built afresh.

use crate::answers::Question;
use crate::dice::Dice;
use crate::rollback::{bytes_of, open};
use crate::voxels::{Cells, any_cell, build, clumps};
use crate::world::{COOKED, alone};
use samehit::*;

/// A plain copy of what edits change.
trait Plain {
    fn edit(&mut self, dice: &mut Dice) -> Edit;

    /// Cooked as what takes edits, and as what must give the same answers.
    fn cook(&self) -> [Vec<u8>; 2];
}

/// The cells, and how far they reach.
struct Wall(Cells, i32);

impl Plain for Wall {
    fn edit(&mut self, dice: &mut Dice) -> Edit {
        let known = self.0.keys().nth(dice.below(self.0.len() as u32 + 3) as usize).copied();
        let cell = known.filter(|_| !dice.one_in(3)).unwrap_or_else(|| any_cell(dice, self.1));
        if dice.one_in(3) {
            let material = dice.below(256) as u8;
            self.0.insert(cell, material);
            return Edit::Fill(cell, material);
        }
        self.0.remove(&cell);
        Edit::Clear(cell)
    }

    fn cook(&self) -> [Vec<u8>; 2] {
        [(); 2].map(|()| build(&self.0, real!(5) / self.1, self.1))
    }
}

/// Each sample is so many 2^-14 units above -2. The first cell is always a hole.
struct Ground {
    samples: Vec<u16>,
    holes: Vec<bool>,
    columns: u32,
}

const RANGE: [Real; 2] = [real!(-2), Real::from_bits(-2 * 65_536 + 4 * 65_535)];

impl Ground {
    fn new(dice: &mut Dice) -> Self {
        let [columns, rows] = dice.pick(&[[3, 2], [9, 9], [70, 5], [6, 41]]);
        let samples = (0..columns * rows).map(|_| 30_000 + dice.below(2) as u16 * 999).collect();
        let holes = (0..(columns - 1) * (rows - 1)).map(|at| at == 0).collect();
        Self { samples, holes, columns }
    }
}

impl Plain for Ground {
    fn edit(&mut self, dice: &mut Dice) -> Edit {
        if dice.one_in(4) {
            let (at, is_hole) = (1 + dice.below(self.holes.len() as u32 - 1), dice.one_in(2));
            self.holes[at as usize] = is_hole;
            return Edit::Hole([at % (self.columns - 1), at / (self.columns - 1)], is_hole);
        }
        let (at, any) = (dice.below(self.samples.len() as u32), dice.below(65_536) as u16);
        self.samples[at as usize] = dice.pick(&[any, any, 0, 30_000, u16::MAX]);
        let height = RANGE[0] + Real::from_bits(4 * i32::from(self.samples[at as usize]));
        Edit::Height([at % self.columns, at / self.columns], height)
    }

    fn cook(&self) -> [Vec<u8>; 2] {
        let spacing = [real!(8) / self.columns as i32, real!(0.5)];
        let builder = HeightfieldBuilder::new(&self.samples, self.columns as usize, spacing);
        let field = builder.range(RANGE[0], RANGE[1]).holes(&self.holes).build().unwrap();
        let terrain = TerrainBuilder::new(Heightfield::from_bytes(&field).unwrap());
        [terrain.range(RANGE[0], RANGE[1]).build().unwrap(), field]
    }
}

fn cooked(shape: Shape) -> Vec<u8> {
    shape.cook_into(&mut vec![0xaa; shape.cooked_len()]).unwrap().to_vec()
}

fn blank(words: usize) -> Vec<EditWord> {
    (0..words).map(|_| EditWord::new()).collect()
}

/// Edits a heap scene and one with no heap for some ticks, and rolls both back. Gives the hits.
fn play(mut plain: impl Plain, dice: &mut Dice) -> u32 {
    let (bytes, pose, mut hits) = (plain.cook(), dice.pose(), 0);
    let scale = dice.pick(&[Vec3::splat(Real::ONE), vec3!(-1, 0.5, 1.25)]);
    let shipped = Shape::from_bytes(&bytes[0]).unwrap().scaled(scale).unwrap();
    let mut words = blank(shipped.words_needed() + 200_000);
    let mut fixed = alone(Collider::new(shipped.editable_in(&mut words).unwrap()).at(pose));
    let mut heap = HeapScene::with_capacity(1).unwrap();
    heap.insert(Id(1), Collider::new(SharedShape::copy_of(shipped)).at(pose)).unwrap();

    let mut history = vec![];
    for _ in 0..4 {
        let edits: Vec<_> = (0..dice.pick(&[0, 1, 25])).map(|_| plain.edit(dice)).collect();
        let (saved, before) = (heap.clone(), cooked(heap.placed(Id(1)).unwrap().shape()));
        heap.edit(Id(1), &edits).unwrap();
        let undo = fixed.edit_with_undo(Id(1), &edits, &mut [Edit::EMPTY; 25]).unwrap().to_vec();
        history.push((saved, before, undo));

        let fresh = plain.cook();
        let [built, twin] = fresh.each_ref().map(|bytes| {
            alone(Collider::new(Shape::from_bytes(bytes).unwrap().scaled(scale).unwrap()).at(pose))
        });
        assert_eq!([bytes_of(&heap), bytes_of(&fixed)], [bytes_of(&built), bytes_of(&built)]);
        for placed in [heap.placed(Id(1)), fixed.placed(Id(1))] {
            assert_eq!(cooked(placed.unwrap().shape()), fresh[0]);
        }
        for question in [(); 4].map(|()| Question::new(dice)) {
            let expected = question.ask(&twin);
            hits += u32::from(expected.sweep.1);
            assert_eq!(question.ask(&heap), expected, "{question:?}");
            assert_eq!(question.ask(&fixed), expected, "{question:?}");
        }
    }

    // One who joins late has the shipped level, and is sent a snapshot and what differs.
    let (now, buffer) = (fixed.placed(Id(1)).unwrap().shape(), &mut [Edit::EMPTY; 100]);
    let sent = now.edits_since(&shipped, buffer).unwrap().iter().map(|edit| edit.to_bits());
    let received: Vec<_> = sent.map(|bits| Edit::from_bits(bits).unwrap()).collect();
    let mut level = SharedShape::from_bytes(&bytes[0][..]).unwrap();
    level.edit(&received).unwrap();
    let mut joiner = HeapScene::with_capacity(1).unwrap();
    joiner.restore(open(&bytes_of(&fixed)), |_| Some(level.clone())).unwrap();
    assert_eq!(joiner.checksum(), heap.checksum());

    for (saved, before, undo) in history.into_iter().rev() {
        fixed.edit(Id(1), &undo).unwrap();
        assert_eq!(fixed.checksum(), saved.checksum());
        for placed in [saved.placed(Id(1)), fixed.placed(Id(1))] {
            assert_eq!(cooked(placed.unwrap().shape()), before);
        }
    }
    hits
}

#[test]
fn edited_voxels_are_those_built_that_way_and_roll_back() {
    let one = |seed| {
        let dice = &mut Dice::new(seed);
        let half = dice.pick(&[2, 7, 9, 40]);
        play(Wall(clumps(dice, half), half), dice)
    };
    assert!((0..crate::cases(40)).map(one).sum::<u32>() > 60);
}

#[test]
fn edited_terrain_is_the_heightfield_built_that_way_and_rolls_back() {
    let one = |seed| {
        let dice = &mut Dice::new(seed);
        play(Ground::new(dice), dice)
    };
    assert!((0..crate::cases(40)).map(one).sum::<u32>() > 40);
}

#[test]
fn a_refused_edit_changes_nothing() {
    let cells = VoxelsBuilder::new(Real::ONE, &[[0; 3]]).bounds([0; 3], [99; 3]).build().unwrap();
    let [ground, _] = Ground { samples: vec![7; 6], holes: vec![false; 2], columns: 3 }.cook();
    let (dig, raise) = (Edit::Clear([0; 3]), Edit::Height([1, 1], Real::ONE));
    let too_high = EditError::HeightOutside { height: real!(2), range: RANGE };
    for (bytes, good, bad, why) in [
        (&cells, dig, Edit::Fill([100, 0, 0], 0), EditError::CellOutside([100, 0, 0])),
        (&cells, dig, Edit::Clear([0, i32::MIN, 0]), EditError::CellOutside([0, i32::MIN, 0])),
        (&cells, dig, Edit::Fill([1, 0, 0], 3), EditError::NoMaterials),
        (&cells, dig, raise, EditError::WrongShape),
        (&ground, raise, Edit::Height([3, 0], Real::ZERO), EditError::PlaceOutside([3, 0])),
        (&ground, raise, Edit::Hole([0, 1], true), EditError::PlaceOutside([0, 1])),
        (&ground, raise, Edit::Height([0, 0], real!(2)), too_high),
        (&ground, raise, dig, EditError::WrongShape),
    ] {
        let mut shipped = Shape::from_bytes(bytes).unwrap();
        assert_eq!(shipped.edit(&[good]), Err(EditError::NotEditable.into()));
        let mut words = blank(shipped.words_needed());
        let (mut own, mut shared) =
            (shipped.editable_in(&mut words).unwrap(), SharedShape::copy_of(shipped));
        assert_eq!([own.edit(&[good, bad]), shared.edit(&[good, bad])], [Err(why.into()); 2]);
        assert_eq!(own.edit_with_undo(&[good], &mut []), Err(Error::BufferTooSmall { needed: 1 }));
        assert_eq!([&cooked(own), &cooked(shared.shape())], [bytes; 2]);
    }

    let shipped = Shape::from_bytes(&cells).unwrap();
    let mut words = blank(shipped.words_needed());
    let mut tight = shipped.editable_in(&mut words).unwrap();
    let edits = [Edit::Fill([1, 0, 0], 0), Edit::Fill([99; 3], 0)];
    assert_eq!((tight.edit(&edits), cooked(tight)), (Err(EditError::Full.into()), cells.clone()));
    // What is cleared makes room.
    tight.edit(&[dig]).and_then(|()| tight.edit(&edits[1..])).unwrap();

    let mesh = Shape::from_bytes(&COOKED[0]).unwrap();
    assert_eq!(SharedShape::editable(mesh), Err(EditError::WrongShape.into()));
    let unrelated = tight.edits_since(&Shape::from_bytes(&ground).unwrap(), &mut []);
    assert_eq!(unrelated, Err(EditError::Unrelated.into()));
}
