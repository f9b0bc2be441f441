//! A COLLADA `<geometry>`: its faces, and the positions that they use.

use std::ops::Range;

use super::fragment;
use crate::error::{Error, Result, quoted, refuse};
use crate::read::Transform;
use crate::xml::Element;

#[derive(Default)]
pub(super) struct Geometry<'a> {
    /// As they are spelled, each with the line of its array.
    pub positions: Vec<([&'a str; 3], usize)>,
    pub faces: Vec<Faces<'a>>,
    pub triangle_count: u64,
    /// How many things have no area.
    pub strays: usize,
    /// How many lists have more or fewer faces than they say.
    pub miscounted: usize,
}

/// The faces of one `<triangles>`, `<polylist>` or the like.
#[derive(Default)]
pub(super) struct Faces<'a> {
    /// A symbol that each instance binds to a material.
    pub material: &'a str,
    pub line: usize,
    /// Indices into the positions.
    corners: Vec<u32>,
    /// Each polygon's run of `corners`, and its run of `hole_starts`.
    polygons: Vec<[Range<usize>; 2]>,
    hole_starts: Vec<usize>,
    strays: usize,
}

impl Faces<'_> {
    /// Each polygon's corners, and where among them its holes begin.
    pub fn polygons(&self) -> impl Iterator<Item = (&[u32], &[usize])> {
        let runs = self.polygons.iter().cloned();
        runs.map(|[corners, holes]| (&self.corners[corners], &self.hole_starts[holes]))
    }

    fn push(&mut self, outline: &[u32], holes: &[Vec<u32>]) {
        if outline.len() < 3 {
            self.strays += 1;
            return;
        }
        let (start, first_hole) = (self.corners.len(), self.hole_starts.len());
        self.corners.extend(outline);
        for hole in holes.iter().filter(|hole| hole.len() >= 3) {
            self.hole_starts.push(self.corners.len() - start);
            self.corners.extend(hole);
        }
        self.polygons.push([start..self.corners.len(), first_hole..self.hole_starts.len()]);
    }

    fn triangle_count(&self) -> u64 {
        (self.corners.len() + 2 * self.hole_starts.len() - 2 * self.polygons.len()) as u64
    }
}

impl<'a> Geometry<'a> {
    pub fn read(element: &'a Element, transform: &Transform) -> Result<Self> {
        let mut geometry = Self::default();
        let Some(mesh) = element.child("mesh").or(element.child("convex_mesh")) else {
            if let Some(brep) = element.child("brep") {
                return Err(
                    brep.error("<brep> surfaces are not supported; export them as polygons")
                );
            }
            return Ok(Self { strays: 1, ..geometry });
        };
        for list in &mesh.children {
            match list.name.as_str() {
                "lines" | "linestrips" => geometry.strays += 1,
                "triangles" | "polylist" | "polygons" | "tristrips" | "trifans" => {
                    let stated = list.attribute("count").and_then(|n| n.trim().parse::<u64>().ok());
                    transform.check_triangles(
                        geometry.triangle_count.saturating_add(stated.unwrap_or(0)),
                    )?;
                    let (faces, count) = read_faces(list).map_err(|e| e.at_line(list.line))?;
                    geometry.miscounted += usize::from(stated.is_some_and(|n| n != count as u64));
                    geometry.triangle_count += faces.triangle_count();
                    geometry.strays += faces.strays;
                    geometry.faces.push(faces);
                }
                _ => {}
            }
        }
        if geometry.triangle_count > 0 {
            geometry.gather_positions(mesh)?;
        }
        Ok(geometry)
    }

    /// Keeps the positions that faces use, in their order, and renumbers the corners to match.
    fn gather_positions(&mut self, mesh: &'a Element) -> Result<()> {
        let source = Source::of_positions(mesh)?;
        let mut used: Vec<u32> =
            self.faces.iter().flat_map(|faces| faces.corners.clone()).collect();
        used.sort_unstable();
        used.dedup();
        for &index in &used {
            let Some(words) = source.get(index) else {
                let user = self.faces.iter().find(|faces| faces.corners.contains(&index));
                let cause = format!("a face uses position {index}, which its <source> lacks");
                return Err(Error::new(cause).at_any_line(user.map(|faces| faces.line)));
            };
            self.positions.push((words, source.line));
        }
        for corner in self.faces.iter_mut().flat_map(|faces| &mut faces.corners) {
            *corner = used.partition_point(|other| other < corner) as u32;
        }
        Ok(())
    }
}

/// The faces of a list, and how many of what it counts there are.
fn read_faces(list: &Element) -> Result<(Faces<'_>, usize)> {
    let material = list.attribute("material").unwrap_or_default();
    let mut faces = Faces { material, line: list.line, ..Faces::default() };
    let runs = || list.children.iter().filter(|child| child.name == "p" || child.name == "ph");
    if runs().next().is_none() {
        return Ok((faces, 0));
    }
    let layout = Layout::of(list)?;
    if list.name == "triangles" || list.name == "polylist" {
        let corners = runs().map(|run| layout.corners(run)).collect::<Result<Vec<_>>>()?.concat();
        let sizes = match list.name.as_str() {
            "polylist" => wholes(list.required_child("vcount")?.text.split_whitespace())?,
            _ => vec![3; corners.len() / 3],
        };
        let needed: u64 = sizes.iter().copied().map(u64::from).sum();
        if needed != corners.len() as u64 {
            refuse!("<{}> has {} corners, where its faces need {needed}", list.name, corners.len());
        }
        let mut rest = corners.as_slice();
        for &size in &sizes {
            faces.push(rest.split_off(..size as usize).unwrap_or_default(), &[]);
        }
        return Ok((faces, sizes.len()));
    }
    for run in runs() {
        let corners =
            layout.corners(if run.name == "ph" { run.required_child("p")? } else { run })?;
        let threes = corners.windows(3);
        match list.name.as_str() {
            "tristrips" => threes
                .enumerate()
                .for_each(|(at, c)| faces.push(&[c[at % 2], c[1 - at % 2], c[2]], &[])),
            "trifans" => threes.for_each(|c| faces.push(&[corners[0], c[1], c[2]], &[])),
            _ => {
                let holes = run.children("h").map(|hole| layout.corners(hole));
                faces.push(&corners, &holes.collect::<Result<Vec<_>>>()?);
            }
        }
    }
    Ok((faces, runs().count()))
}

/// A corner has an index for each input, such as its normal. This finds that of its position.
struct Layout {
    offset: usize,
    stride: usize,
}

impl Layout {
    fn of(list: &Element) -> Result<Self> {
        let (mut offset, mut stride) = (None, 1);
        for input in list.children("input") {
            let own = whole(input.attribute("offset").unwrap_or("0"))? as usize;
            offset = offset.or(has_semantic(input, "VERTEX").then_some(own));
            stride = stride.max(own.saturating_add(1));
        }
        let Some(offset) = offset else {
            refuse!("<{}> has no <input> of the semantic VERTEX", list.name);
        };
        Ok(Self { offset, stride })
    }

    fn corners(&self, run: &Element) -> Result<Vec<u32>> {
        let (words, stride) = (run.text.split_whitespace(), self.stride);
        let count = words.clone().count();
        if !count.is_multiple_of(stride) {
            return Err(
                run.error(format_args!("{count} indices are no multiple of {stride} inputs"))
            );
        }
        wholes(words.skip(self.offset).step_by(stride)).map_err(|error| error.at_line(run.line))
    }
}

/// An array of numbers, and how its accessor makes positions of them.
struct Source<'a> {
    words: Vec<&'a str>,
    line: usize,
    stride: u64,
    /// Where the first position has its x, y and z.
    starts: [u64; 3],
}

impl<'a> Source<'a> {
    fn of_positions(mesh: &'a Element) -> Result<Self> {
        let vertices = mesh.required_child("vertices")?;
        let input = vertices.children("input").find(|input| has_semantic(input, "POSITION"));
        let input = input.ok_or_else(|| vertices.error("<vertices> has no POSITION"))?;
        let id = fragment(input.required("source")?);
        let source = mesh.children("source").find(|source| source.attribute("id") == Some(id));
        let source =
            source.ok_or_else(|| input.error(format!("there is no <source> {}", quoted(id))))?;
        let array =
            source.child("int_array").map_or_else(|| source.required_child("float_array"), Ok)?;
        let words: Vec<&str> = array.text.split_whitespace().collect();
        let stated = array.attribute("count").and_then(|count| count.trim().parse::<usize>().ok());
        // A number lost or split in two would shift every later one. A mere slip in the count, which
        // exporters make, leaves whole positions.
        let found = words.len();
        if let Some(stated) = stated.filter(|&stated| stated != found && !found.is_multiple_of(3)) {
            return Err(array.error(format!("the array counts {stated} numbers but has {found}")));
        }

        let mut read = Self { words, line: array.line, stride: 3, starts: [0, 1, 2] };
        let Some(accessor) = source.child("technique_common").and_then(|t| t.child("accessor"))
        else {
            return Ok(read);
        };
        // Parameters with no name are skipped.
        let named =
            (0..).zip(accessor.children("param")).filter(|(_, p)| p.attribute("name").is_some());
        if let [x, y, z, ..] = named.map(|(at, _)| at).collect::<Vec<u64>>()[..] {
            read.starts = [x, y, z];
        }
        let number = |name| accessor.attribute(name).map(whole).transpose();
        let on_line = |error: Error| error.at_line(accessor.line);
        read.stride = number("stride").map_err(on_line)?.map_or(3, u64::from);
        if read.stride <= read.starts[2] {
            return Err(accessor.error("a position needs x, y and z, and the stride is too short"));
        }
        let offset = number("offset").map_err(on_line)?.map_or(0, u64::from);
        read.starts = read.starts.map(|start| start + offset);
        Ok(read)
    }

    fn get(&self, index: u32) -> Option<[&'a str; 3]> {
        let [x, y, z] = self.starts.map(|start| {
            let at = (u64::from(index) * self.stride).checked_add(start)?;
            self.words.get(usize::try_from(at).ok()?).copied()
        });
        Some([x?, y?, z?])
    }
}

fn has_semantic(input: &Element, semantic: &str) -> bool {
    input.attribute("semantic").is_some_and(|found| found.trim().eq_ignore_ascii_case(semantic))
}

fn whole(word: &str) -> Result<u32> {
    let not_whole = |_| Error::new(format_args!("{} is not an index or a count", quoted(word)));
    word.trim().parse().map_err(not_whole)
}

fn wholes<'w>(words: impl Iterator<Item = &'w str>) -> Result<Vec<u32>> {
    words.map(whole).collect()
}
