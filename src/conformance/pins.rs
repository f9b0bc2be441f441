//! The digest that each section must give. `cargo xtask pin` writes this file.

pub(super) const PINS: &[(&str, u64)] = &[
    ("math", 0x2c108c8db4404810),
    ("hull-builder", 0xa9a9f31fba08b3b3),
    ("shape-builders", 0x7968a3b6ee8380bf),
    ("mesh-trees", 0x1918c166f93b08b5),
    ("box-trees", 0xad34eab1d88f9c85),
    ("rays", 0xe285777e532249bf),
    ("points", 0x5b9d648057e27f60),
    ("overlaps", 0x85575491ae35f80b),
    ("distances", 0x5562f696a1811788),
    ("sweeps", 0x51d7d4f89f078593),
    ("contacts", 0x4159270db1adac89),
    ("impacts", 0x047bc3a42a89b777),
    ("scene-queries", 0xbb07c94e12629a4d),
    ("scene-pairs", 0xd572245c1b7bab94),
    ("snapshots", 0x8bb1ebbb90a9880d),
    ("indexes", 0x86984acfa2417e22),
    ("character", 0x71c30db55f84a55f),
    ("robot", 0x090112d1f3b0ce15),
];
