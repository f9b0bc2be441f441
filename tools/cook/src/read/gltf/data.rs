//! The buffers and accessors of a glTF file. Every offset is checked here, because the `gltf`
//! crate's own readers trust them.

use std::borrow::Cow;
use std::collections::HashMap;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::json::accessor::{Accessor, ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::buffer::{Buffer, View};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Root};

use crate::error::{Error, Result, quoted, refuse};
use crate::files::read_file;
use crate::read::limits::{MAX_ELEMENTS, check_count};
use crate::read::records::Scalar;

/// Follows an index.
pub(super) fn item<'a, T>(list: &'a [T], index: Index<T>, what: &str) -> Result<&'a T> {
    list.get(index.value()).ok_or_else(|| Error::new(format_args!("there is no {what} {index}")))
}

/// Elements in a buffer, decoded one at a time, so that using a few of many costs little.
struct Run<'a> {
    buffer: Rc<Cow<'a, [u8]>>,
    bytes: Range<usize>,
    stride: usize,
    scalar: Scalar,
}

impl Run<'_> {
    fn component(&self, element: usize, at: usize) -> f64 {
        let start = self.bytes.start + element * self.stride + at * self.scalar.size();
        self.scalar.decode(&self.buffer[start..self.bytes.end], false)
    }
}

/// The values of an accessor.
pub(super) struct Elements<'a> {
    pub count: u32,
    /// Without it, the elements that are not sparse are zero.
    dense: Option<Run<'a>>,
    /// For each element that is replaced, its place among the replacements.
    sparse: Option<(HashMap<u32, usize>, Run<'a>)>,
    /// The value that stands for 1, if they are normalised.
    one: Option<f64>,
}

impl Elements<'_> {
    /// The caller has checked `at` against the count, and asked for `N` components.
    pub fn get<const N: usize>(&self, at: u32) -> [f64; N] {
        let replaced =
            self.sparse.as_ref().and_then(|(places, run)| Some((run, *places.get(&at)?)));
        let found = replaced.or(self.dense.as_ref().map(|run| (run, at as usize)));
        std::array::from_fn(|component| {
            let value = found.map_or(0.0, |(run, element)| run.component(element, component));
            self.one.map_or(value, |one| (value / one).max(-1.0))
        })
    }

    /// Refuses an accessor that is all zeros for want of data, where that cannot be meant.
    pub fn check_has_data(&self) -> Result<()> {
        if self.dense.is_none() && self.sparse.is_none() {
            refuse!("an accessor has no data; if the mesh is compressed, export it plain");
        }
        Ok(())
    }
}

/// A file's buffers and accessors, each opened when first needed.
pub(super) struct Data<'a> {
    root: &'a Root,
    blob: Option<&'a [u8]>,
    folder: Option<&'a Path>,
    buffers: Vec<Option<Rc<Cow<'a, [u8]>>>>,
    accessors: Vec<Option<Rc<Elements<'a>>>>,
    sparse_count: u64,
    /// The files opened so far.
    pub files: Vec<PathBuf>,
}

impl<'a> Data<'a> {
    pub fn new(root: &'a Root, blob: Option<&'a [u8]>, folder: Option<&'a Path>) -> Self {
        let (buffers, accessors) =
            (vec![None; root.buffers.len()], vec![None; root.accessors.len()]);
        Self { root, blob, folder, buffers, accessors, sparse_count: 0, files: Vec::new() }
    }

    /// The values of an accessor that should have so many components.
    pub fn elements(
        &mut self,
        index: Index<Accessor>,
        components: usize,
    ) -> Result<Rc<Elements<'a>>> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        let about = |error: Error| error.about(format_args!("accessor {index}"));
        if !matches!(accessor.type_, Valid(shape) if shape.multiplicity() == components) {
            let cause = format_args!("its type is not the one of {components} components");
            return Err(about(Error::new(cause)));
        }
        let elements = match self.accessors[index.value()].take() {
            Some(elements) => elements,
            None => Rc::new(self.open(accessor, components).map_err(about)?),
        };
        Ok(self.accessors[index.value()].insert(elements).clone())
    }

    fn open(&mut self, accessor: &Accessor, components: usize) -> Result<Elements<'a>> {
        let Valid(GenericComponentType(component)) = accessor.component_type else {
            refuse!("its type is unknown");
        };
        let Ok(count) = u32::try_from(accessor.count.0) else {
            refuse!("it has {} elements, which is over the limit", accessor.count.0);
        };
        let offset = accessor.byte_offset.map_or(0, |at| at.0);
        let dense =
            accessor.buffer_view.map(|view| self.run(view, offset, count, component, components));
        let sparse = accessor.sparse.as_ref().map(|sparse| {
            self.sparse_count = self.sparse_count.saturating_add(sparse.count.0);
            check_count(self.sparse_count, MAX_ELEMENTS, "sparse elements")?;
            let (places, values, length) = (&sparse.indices, &sparse.values, sparse.count.0 as u32);
            let Valid(IndexComponentType(place_type)) = places.component_type else {
                refuse!("the type of its sparse indices is unknown");
            };
            let places =
                self.run(places.buffer_view, places.byte_offset.0, length, place_type, 1)?;
            let places = (0..length as usize).map(|at| match places.component(at, 0) as u32 {
                place if place < count => Ok((place, at)),
                place => refuse!("its sparse index {place} is past its end"),
            });
            let offset = values.byte_offset.0;
            let values = self.run(values.buffer_view, offset, length, component, components)?;
            Ok((places.collect::<Result<_>>()?, values))
        });
        let one = match component {
            _ if !accessor.normalized => None,
            ComponentType::I8 => Some(127.0),
            ComponentType::U8 => Some(255.0),
            ComponentType::I16 => Some(32767.0),
            ComponentType::U16 => Some(65535.0),
            ComponentType::U32 | ComponentType::F32 => refuse!("it cannot be normalised"),
        };
        Ok(Elements { count, dense: dense.transpose()?, sparse: sparse.transpose()?, one })
    }

    fn run(
        &mut self,
        view: Index<View>,
        offset: u64,
        count: u32,
        component: ComponentType,
        components: usize,
    ) -> Result<Run<'a>> {
        let view = item(&self.root.buffer_views, view, "buffer view")?;
        let size = components * component.size();
        let stride = view.byte_stride.map_or(size, |stride| stride.0);
        if !(size..=252).contains(&stride) {
            refuse!("its stride of {stride} bytes is not from {size} to 252");
        }
        let span =
            count.checked_sub(1).map_or(0, |last| u64::from(last) * stride as u64 + size as u64);
        let buffer = self.buffer(view.buffer)?;
        let Some(bytes) =
            within(0..buffer.len(), view.byte_offset.map_or(0, |at| at.0), view.byte_length.0)
                .and_then(|bytes| within(bytes, offset, span))
        else {
            refuse!("its {count} elements run past the end of their buffer; it may be cut short");
        };
        let scalar = match component {
            ComponentType::I8 | ComponentType::I16 => Scalar::Signed(component.size()),
            ComponentType::F32 => Scalar::F32,
            _ => Scalar::Unsigned(component.size()),
        };
        Ok(Run { buffer, bytes, stride, scalar })
    }

    fn buffer(&mut self, index: Index<Buffer>) -> Result<Rc<Cow<'a, [u8]>>> {
        let buffer = item(&self.root.buffers, index, "buffer")?;
        let bytes = match self.buffers[index.value()].take() {
            Some(bytes) => bytes,
            None => Rc::new(self.load(buffer)?),
        };
        Ok(self.buffers[index.value()].insert(bytes).clone())
    }

    fn load(&mut self, buffer: &Buffer) -> Result<Cow<'a, [u8]>> {
        let Some(uri) = &buffer.uri else {
            return self.blob.map(Cow::from).ok_or_else(|| Error::new("its buffer is missing"));
        };
        if let Some((_, encoded)) = uri.strip_prefix("data:").and_then(|u| u.split_once(";base64,"))
        {
            let decoded = STANDARD_NO_PAD.decode(encoded.trim_end_matches('='));
            return decoded.map(Cow::from).map_err(|error| Error::new(error).about("its buffer"));
        }
        let Some(folder) = self.folder.filter(|_| !uri.contains(':')) else {
            refuse!("its buffer {} is not a file beside the model; export a GLB", quoted(uri));
        };
        let name = percent_encoding::percent_decode_str(uri).decode_utf8_lossy();
        let path = folder.join(name.replace('\\', "/"));
        self.files.push(path.clone());
        read_file(&path).map(Cow::from)
    }
}

/// The `length` bytes from `offset` on in a range, if it has them.
fn within(range: Range<usize>, offset: u64, length: u64) -> Option<Range<usize>> {
    let start = range.start.checked_add(offset.try_into().ok()?)?;
    let end = start.checked_add(length.try_into().ok()?)?;
    (end <= range.end).then_some(start..end)
}
