//! The digest that each section must give. `cargo xtask pin` writes this file.

pub(super) const PINS: &[(&str, u64)] = &[
    ("math", 0x2c108c8db4404810),
    ("hull-builder", 0xa9a9f31fba08b3b3),
    ("shape-builders", 0x01c9b03691aaa7eb),
    ("mesh-trees", 0xf78d0532a67eff83),
    ("box-trees", 0xbbb178922ed77ee3),
    ("rays", 0x68a8561c20cf1491),
    ("points", 0x63c46609b1472e49),
    ("overlaps", 0x85575491ae35f80b),
    ("distances", 0xbde9635c658728c6),
    ("sweeps", 0xde01bd94e33d35d4),
    ("contacts", 0x14dbb6d7ef37ca55),
    ("impacts", 0xd01b1784c89dd367),
    ("scene-queries", 0xb376555c108c5e18),
    ("scene-pairs", 0x5d038bc7acbdc4ff),
    ("snapshots", 0xf2fabce7ec54a58f),
    ("indexes", 0x86984acfa2417e22),
    ("character", 0x3654f031f93c4f09),
    ("robot", 0x090112d1f3b0ce15),
];
