//! PLY, text and binary: a mesh if it has faces, and otherwise a point cloud.

mod body;
mod header;

use body::{Body, Record, Value};
use header::{Element, Encoding, Header};

use super::Transform;
use super::draft::Draft;
use super::limits::check_vertices;
use super::records::{filled_lines, split_header};
use crate::error::{Error, Result, refuse};
use crate::model::Model;
use crate::text::decode_text;

/// Reads the bytes of a PLY file. Points that are NaN or infinite are dropped and counted, and so
/// are the faces that use them.
pub fn parse_ply(bytes: &[u8], transform: &Transform) -> Result<Model> {
    // UTF-16 hides the end of the header, but is text throughout.
    let (head, bytes_after) = split_header(bytes, "end_header").unwrap_or((bytes, &[]));
    let header = Header::parse(&mut filled_lines(&decode_text(head)?))?;
    let total = |name: &str| {
        let elements = header.elements.iter().filter(|element| element.name == name);
        elements.fold(0, |sum: u64, element| sum.saturating_add(element.count))
    };
    check_vertices(total("vertex"))?;
    transform.check_triangles(total("face"))?;

    let text = if header.encoding == Encoding::Text { decode_text(bytes)? } else { String::new() };
    let lines = filled_lines(&text);
    let lines = lines.skip_while(|(_, line)| !line.eq_ignore_ascii_case("end_header")).skip(1);
    let mut body = Body { encoding: header.encoding, lines, bytes: bytes_after, overlong: 0 };
    let mut reader = Reader {
        draft: Draft::new(transform),
        transform,
        vertices: Vec::new(),
        faces: Vec::new(),
        corners: Vec::new(),
        triangle_count: 0,
        strays: 0,
    };
    let mut record = Record::default();
    for element in header.elements.iter().filter(|element| element.count > 0) {
        let role = Role::of(element)?;
        // Records of no properties take no room.
        for _ in (0..element.count).take_while(|_| !element.properties.is_empty()) {
            body.read(element, &mut record)?;
            reader.add(role, &record).map_err(|error| error.at_any_line(record.line))?;
        }
    }
    let draft = &mut reader.draft;
    draft.warn_of(body.overlong, "lines with more numbers than the header declares");
    draft.warn_of(body.lines.count(), "lines after those that the header counts left out");
    if header.encoding != Encoding::Text {
        let rest = body.bytes.trim_ascii().len();
        draft.warn_of(rest, "bytes after those that the header counts left out");
    }
    reader.finish()
}

/// What an element's records mean, with the places of the properties that say it.
#[derive(Clone, Copy)]
enum Role {
    Vertex([usize; 3]),
    Face { corners: usize, material: Option<usize> },
    Strips { corners: usize },
    Other,
}

impl Role {
    fn of(element: &Element) -> Result<Self> {
        let corners = || {
            let found = element.find(&["vertex_indices", "vertex_index"], true);
            found.ok_or_else(|| Error::new("the faces have no list named \"vertex_indices\""))
        };
        Ok(match element.name.as_str() {
            "vertex" => match ["x", "y", "z"].map(|name| element.find(&[name], false)) {
                [Some(x), Some(y), Some(z)] => Self::Vertex([x, y, z]),
                _ => refuse!("the vertices lack one of the properties x, y and z"),
            },
            "face" => Self::Face {
                corners: corners()?,
                material: element.find(&["material_index"], false),
            },
            "tristrips" => Self::Strips { corners: corners()? },
            _ => Self::Other,
        })
    }
}

/// A face, as a run of `Reader::corners`.
struct Face {
    corner_count: usize,
    material: Option<i64>,
    line: Option<usize>,
}

struct Reader<'a> {
    draft: Draft<'a>,
    transform: &'a Transform,
    /// The draft's index of each of the file's vertices, unless it was dropped.
    vertices: Vec<Option<u32>>,
    /// Faces wait until the end, because they may come before their vertices.
    faces: Vec<Face>,
    corners: Vec<u32>,
    triangle_count: u64,
    strays: usize,
}

impl Reader<'_> {
    fn add(&mut self, role: Role, record: &Record) -> Result<()> {
        let wholes = |at| -> Result<Vec<i64>> {
            record.property(at).iter().copied().map(Value::whole).collect()
        };
        match role {
            Role::Vertex(places) => {
                let [x, y, z] = places.map(|at| record.property(at)[0].coordinate());
                self.draft.line = record.line;
                self.vertices.push(self.draft.point([x?, y?, z?])?);
            }
            Role::Face { corners, material } => {
                let material = material.map(|at| record.property(at)[0].whole()).transpose()?;
                self.face(&wholes(corners)?, material, record.line)?;
            }
            Role::Strips { corners } => {
                for strip in wholes(corners)?.split(|&corner| corner == -1) {
                    for (at, three) in strip.windows(3).enumerate() {
                        let triangle = [three[at % 2], three[1 - at % 2], three[2]];
                        self.face(&triangle, None, record.line)?;
                    }
                }
            }
            Role::Other => {}
        }
        Ok(())
    }

    fn face(&mut self, corners: &[i64], material: Option<i64>, line: Option<usize>) -> Result<()> {
        if corners.len() < 3 {
            self.strays += 1;
            return Ok(());
        }
        self.triangle_count += corners.len() as u64 - 2;
        self.transform.check_triangles(self.triangle_count)?;
        for &corner in corners {
            let Ok(corner) = corner.try_into() else { refuse!("a face uses vertex {corner}") };
            self.corners.push(corner);
        }
        self.faces.push(Face { corner_count: corners.len(), material, line });
        Ok(())
    }

    fn finish(self) -> Result<Model> {
        let Self { mut draft, vertices, .. } = self;
        let (mut rest, mut incomplete) = (self.corners.as_slice(), 0);
        for face in &self.faces {
            let corners;
            (corners, rest) = rest.split_at(face.corner_count);
            if let Some(missing) = corners.iter().find(|&&at| at as usize >= vertices.len()) {
                let count = vertices.len();
                let cause = format!("a face uses vertex {missing}, but there are {count} from 0");
                return Err(Error::new(cause).at_any_line(face.line));
            }
            let corners = corners.iter().map(|&corner| vertices[corner as usize]);
            let Some(corners) = corners.collect::<Option<Vec<u32>>>() else {
                incomplete += 1;
                continue;
            };
            let name = face.material.map(|index| format!("material {index}")).unwrap_or_default();
            let material = draft.material(&name, &name)?;
            draft.line = face.line;
            draft.face(&corners, material)?;
        }
        draft.warn_of(self.strays, "faces of fewer than 3 corners left out");
        draft.warn_of(incomplete, "faces with a corner that is NaN or infinite left out");
        draft.finish()
    }
}
