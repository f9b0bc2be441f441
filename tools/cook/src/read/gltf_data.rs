//! The buffers and accessors of a glTF file. Every offset is checked here, because the `gltf`
//! crate's own readers trust them.

use std::borrow::Cow;
use std::path::{Path, PathBuf};

use base64::Engine;
use base64::engine::general_purpose::STANDARD_NO_PAD;
use gltf::json::accessor::{Accessor, ComponentType, GenericComponentType, IndexComponentType};
use gltf::json::buffer::{Buffer, View};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Index, Root};

use crate::error::{Error, Result, quoted, refuse};
use crate::files::read_file;

/// Follows an index.
pub(super) fn item<'a, T>(list: &'a [T], index: Index<T>, what: &str) -> Result<&'a T> {
    list.get(index.value()).ok_or_else(|| Error::new(format_args!("there is no {what} {index}")))
}

/// A file's buffers, each loaded when first needed.
pub(super) struct Data<'a> {
    root: &'a Root,
    blob: Option<&'a [u8]>,
    folder: Option<&'a Path>,
    buffers: Vec<Option<Cow<'a, [u8]>>>,
    /// The files opened so far.
    pub files: Vec<PathBuf>,
}

impl<'a> Data<'a> {
    pub fn new(root: &'a Root, blob: Option<&'a [u8]>, folder: Option<&'a Path>) -> Self {
        Self { root, blob, folder, buffers: vec![None; root.buffers.len()], files: Vec::new() }
    }

    pub fn indices(&mut self, index: Index<Accessor>) -> Result<Vec<u32>> {
        let whole = |[value]: [f64; 1]| match value as u32 {
            index if f64::from(index) == value => Ok(index),
            _ => refuse!("accessor {index} holds {value}, which is not an index"),
        };
        self.elements(index)?.into_iter().map(whole).collect()
    }

    /// The values of an accessor of `N` components. The caller has bounded its count.
    pub fn elements<const N: usize>(&mut self, index: Index<Accessor>) -> Result<Vec<[f64; N]>> {
        let accessor = item(&self.root.accessors, index, "accessor")?;
        self.resolve(accessor).map_err(|error| error.about(format_args!("accessor {index}")))
    }

    fn resolve<const N: usize>(&mut self, accessor: &Accessor) -> Result<Vec<[f64; N]>> {
        let (Valid(GenericComponentType(component)), Valid(shape)) =
            (accessor.component_type, accessor.type_)
        else {
            refuse!("its type is unknown");
        };
        if shape.multiplicity() != N {
            refuse!("it has {} components where {N} are needed", shape.multiplicity());
        }
        let (offset, count) = (accessor.byte_offset.map_or(0, |at| at.0), accessor.count.0);
        let mut values = match (accessor.buffer_view, &accessor.sparse) {
            (Some(view), _) => self.read(view, offset, count, component)?,
            (None, Some(_)) => vec![[0.0; N]; count as usize],
            (None, None) => refuse!("it has no data; if the mesh is compressed, export it plain"),
        };
        if let Some(sparse) = &accessor.sparse {
            let (places, patches, count) = (&sparse.indices, &sparse.values, sparse.count.0);
            let Valid(IndexComponentType(place_type)) = places.component_type else {
                refuse!("the type of its sparse indices is unknown");
            };
            let places = self.read(places.buffer_view, places.byte_offset.0, count, place_type)?;
            let patches =
                self.read(patches.buffer_view, patches.byte_offset.0, count, component)?;
            for ([place], patch) in places.into_iter().zip(patches) {
                let Some(value) = values.get_mut(place as usize) else {
                    refuse!("its sparse index {place} is past its end");
                };
                *value = patch;
            }
        }
        if accessor.normalized {
            let one = match component {
                ComponentType::I8 => 127.0,
                ComponentType::U8 => 255.0,
                ComponentType::I16 => 32767.0,
                ComponentType::U16 => 65535.0,
                ComponentType::U32 | ComponentType::F32 => refuse!("it cannot be normalised"),
            };
            values.as_flattened_mut().iter_mut().for_each(|v| *v = (*v / one).max(-1.0));
        }
        Ok(values)
    }

    fn read<const N: usize>(
        &mut self,
        view: Index<View>,
        offset: u64,
        count: u64,
        component: ComponentType,
    ) -> Result<Vec<[f64; N]>> {
        let view = item(&self.root.buffer_views, view, "buffer view")?;
        let size = N * component.size();
        let stride = view.byte_stride.map_or(size, |stride| stride.0);
        if !(size..=252).contains(&stride) {
            refuse!("its stride of {stride} bytes is not from {size} to 252");
        }
        super::draft::check_count(count / 3, "triangles")?;
        let span = count.checked_sub(1).map_or(0, |last| last * stride as u64 + size as u64);
        let buffer = self.buffer(view.buffer)?;
        let Some(bytes) = slice(buffer, view.byte_offset.map_or(0, |at| at.0), view.byte_length.0)
            .and_then(|bytes| slice(bytes, offset, span))
        else {
            refuse!("its {count} elements run past the end of their buffer; it may be cut short");
        };
        let element = |bytes: &[u8]| {
            std::array::from_fn(|at| decode(component, &bytes[at * component.size()..]))
        };
        Ok(bytes.chunks(stride).map(element).collect())
    }

    fn buffer(&mut self, index: Index<Buffer>) -> Result<&[u8]> {
        let buffer = item(&self.root.buffers, index, "buffer")?;
        let bytes = match self.buffers[index.value()].take() {
            Some(bytes) => bytes,
            None => self.load(buffer)?,
        };
        Ok(self.buffers[index.value()].insert(bytes))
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

fn slice(bytes: &[u8], offset: u64, length: u64) -> Option<&[u8]> {
    bytes.get(usize::try_from(offset).ok()?..)?.get(..usize::try_from(length).ok()?)
}

fn decode(component: ComponentType, b: &[u8]) -> f64 {
    match component {
        ComponentType::I8 => (b[0] as i8).into(),
        ComponentType::U8 => b[0].into(),
        ComponentType::I16 => i16::from_le_bytes([b[0], b[1]]).into(),
        ComponentType::U16 => u16::from_le_bytes([b[0], b[1]]).into(),
        ComponentType::U32 => u32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
        ComponentType::F32 => f32::from_le_bytes([b[0], b[1], b[2], b[3]]).into(),
    }
}
