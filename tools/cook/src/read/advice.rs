//! What to do with a file that cannot be read as a mesh.

/// Extensions, and the feature that reads them.
const FEATURES: [(&str, &str); 6] = [
    ("dae", "collada"),
    ("gltf glb", "gltf"),
    ("pcd", "pcd"),
    ("ply", "ply"),
    ("vox", "vox"),
    ("xyz xyzn xyzrgb pts", "xyz"),
];

/// Extensions, and the way forward from them.
const ADVICE: [(&str, &str); 16] = [
    (
        "fbx 3ds 3mf amf abc blend c4d dxf lwo ma mb max mesh msh off skp usd usda usdc usdz vrm \
         vtk vtp wrl x x3d",
        "this mesh format is not supported; export the mesh as OBJ, STL, glTF or GLB",
    ),
    (
        "3dm brep dwg f3d fcstd iam ifc iges igs ipt scad sldasm sldprt step stp x_t",
        "CAD formats are not supported; have the CAD program export triangles as STL or OBJ",
    ),
    (
        "bil bmp dds dem dt0 dt1 dt2 exr f32 flt gif hdr hgt jpeg jpg pfm pgm psd r32 ter tga tif \
         tiff webp",
        "this heightmap format is not supported; save it as a 16-bit grey PNG, or as R16",
    ),
    (
        "e57 fls las laz npy npz ptx rcp rcs",
        "this point cloud format is not supported; export the points as PLY, PCD or XYZ",
    ),
    (
        "bag db3 mcap pcap",
        "a recording is not read; export one of its point clouds as PCD, PLY or XYZ",
    ),
    (
        "asc csv tsv txt",
        "the extension does not say what the text holds; rename a list of points to .xyz, or save \
         a grid of heights as a 16-bit grey PNG",
    ),
    (
        "binvox bt gox litematic ot qb qbt schem schematic vdb vxl vxm",
        "this voxel format is not supported; convert it to MagicaVoxel's .vox, or export the \
         cells' centres as XYZ",
    ),
    (
        "sdf world",
        "Gazebo's SDF is not supported; give a robot as URDF, and list a world's shapes and \
         meshes in a scene (.json)",
    ),
    ("mjb mjcf", "MuJoCo's MJCF is not supported; give the robot as URDF"),
    ("srdf", "an SRDF holds no shapes; give the robot's URDF, and this file with --srdf"),
    ("7z bz2 gz kmz rar tar tgz xz zae zip zst", "this is an archive; unpack it first"),
    ("drc", "Draco compression is not supported; export the mesh without compression"),
    ("mtl", "a material library holds no shapes; give the OBJ file that names it"),
    ("png r16 r8 raw", "this is a heightmap, where a mesh or a point cloud is needed"),
    ("urdf xacro", "this is a robot, where a mesh or a point cloud is needed"),
    ("json", "this is a scene, where a mesh or a point cloud is needed"),
];

const UNKNOWN: &str = "the extension picks the reader, and this one is unknown; use .obj, .stl, \
    .gltf, .glb, .dae or .ply for a mesh, .ply, .pcd or .xyz for points, .vox for voxels, .png, \
    .r16 or .raw for a heightmap, and .urdf for a robot";

pub(crate) fn for_extension(extension: &str) -> String {
    let find = |table: &[(&str, &'static str)]| {
        let row = table.iter().find(|(known, _)| known.split(' ').any(|one| one == extension));
        row.map(|&(_, text)| text)
    };
    match find(&FEATURES) {
        Some(feature) => {
            format!("reading .{extension} files needs the `{feature}` feature of samehit-cook")
        }
        None => find(&ADVICE).unwrap_or(UNKNOWN).to_owned(),
    }
}
