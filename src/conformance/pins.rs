//! The digest that each section must give. `cargo xtask pin` writes this file.

pub(super) const PINS: &[(&str, u64)] = &[
    ("math", 0x2c108c8db4404810),
    ("hull-builder", 0xa9a9f31fba08b3b3),
    ("shape-builders", 0x01c9b03691aaa7eb),
    ("mesh-trees", 0x73019f5877fa8444),
    ("box-trees", 0xbbb178922ed77ee3),
    ("rays", 0x68a8561c20cf1491),
    ("points", 0x63c46609b1472e49),
    ("overlaps", 0x85575491ae35f80b),
    ("distances", 0x4d5b6a4ac89b261a),
    ("sweeps", 0x447af9e869a925ef),
    ("contacts", 0x956cc61fe72498ce),
    ("impacts", 0x0e635742cbeb8c92),
    ("scene-queries", 0xc1ad3ce54d67242c),
    ("scene-pairs", 0xfb87a27823898193),
    ("snapshots", 0xea5829f81ff8ef2d),
    ("indexes", 0x86984acfa2417e22),
    ("character", 0x4c9b9ccaff524ccf),
    ("robot", 0x090112d1f3b0ce15),
];
