//! Which file of a crate uses which, and the types that each defines.
//!
//! A path is followed through every re-export to the file that defines its item. Tests are left out.

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use syn::visit::{self, Visit};
use syn::{Attribute, Item, UseTree, Visibility};

/// The names from the crate's root down to a module or an item.
type ItemPath = Vec<String>;

/// One file of source.
#[derive(Default)]
struct Module {
    file: PathBuf,
    /// What each imported or re-exported name stands for, as it was written.
    aliases: BTreeMap<String, ItemPath>,
    /// Each path that it imports for itself, or spells out.
    used: Vec<ItemPath>,
    types: Vec<String>,
    /// How many modules that are written inside the file enclose what is being read.
    depth: usize,
}

pub struct Source {
    modules: BTreeMap<ItemPath, Module>,
}

impl Source {
    /// Reads every file under `folder`, which holds a `lib.rs`.
    pub fn read(folder: &Path) -> Result<Self> {
        let (mut modules, mut pending) = (BTreeMap::new(), vec![folder.to_owned()]);
        while let Some(path) = pending.pop() {
            if path.is_dir() {
                pending.extend(path.read_dir()?.flatten().map(|entry| entry.path()));
            } else if !path.to_string_lossy().ends_with("tests.rs") {
                let file = path.strip_prefix(folder)?.to_owned();
                let syntax = syn::parse_file(&fs::read_to_string(&path)?)
                    .with_context(|| format!("cannot parse {}", path.display()))?;
                let mut module = Module { file, ..Module::default() };
                module.visit_file(&syntax);
                modules.insert(module_path(&module.file), module);
            }
        }
        Ok(Self { modules })
    }

    /// For each file, the other files whose items it names.
    pub fn uses(&self) -> BTreeMap<&Path, BTreeSet<&Path>> {
        let uses = self.modules.iter().map(|(path, module)| {
            let homes = module.used.iter().filter_map(|used| self.home(path, used));
            (&*module.file, homes.filter(|home| *home != module.file).collect())
        });
        uses.collect()
    }

    /// For each name of a type or a trait, the files that define one.
    pub fn types(&self) -> BTreeMap<&str, Vec<&Path>> {
        let mut types = BTreeMap::<_, Vec<_>>::new();
        for module in self.modules.values() {
            module
                .types
                .iter()
                .for_each(|name| types.entry(&**name).or_default().push(&*module.file));
        }
        types
    }

    /// The file that defines what `path` means in the module `from`. `None` outside the crate.
    fn home(&self, from: &[String], path: &[String]) -> Option<&Path> {
        let (first, rest) = path.split_first()?;
        let is_alias = self.modules.get(from)?.aliases.contains_key(first);
        (is_alias || self.leads_to_a_file(from, first)).then(|| self.descend(from, first, rest))?
    }

    fn leads_to_a_file(&self, from: &[String], name: &String) -> bool {
        matches!(&**name, "crate" | "super" | "self")
            || self.modules.contains_key(&[from, std::slice::from_ref(name)].concat())
    }

    fn descend(&self, from: &[String], name: &String, rest: &[String]) -> Option<&Path> {
        let module = self.modules.get(from)?;
        let next = match &**name {
            "crate" => Vec::new(),
            "super" => from.split_last()?.1.to_vec(),
            "self" => from.to_vec(),
            _ => [from, std::slice::from_ref(name)].concat(),
        };
        let alias = module.aliases.get(name).filter(|alias| self.leads_to_a_file(from, &alias[0]));
        match (self.modules.get(&next), alias, rest.split_first()) {
            (Some(_), _, Some((name, rest))) => self.descend(&next, name, rest),
            // Naming a module is no use of it, unless one of its items is re-exported under that name.
            (Some(_), None, None) => None,
            (Some(_), Some(alias), None) if alias.len() == 1 => None,
            (_, Some(alias), _) => self.home(from, &[alias, rest].concat()),
            // The root's own items are exported macros and a version number.
            (None, None, _) if from.is_empty() => None,
            (None, None, _) => Some(&module.file),
        }
    }
}

fn module_path(file: &Path) -> ItemPath {
    let names = file.with_extension("");
    let names = names.iter().map(|name| name.to_string_lossy().into_owned());
    names.filter(|name| name != "mod" && name != "lib").collect()
}

fn is_test(attributes: &[Attribute]) -> bool {
    let mut conditions =
        attributes.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    conditions.any(|list| list.path.is_ident("cfg") && list.tokens.to_string().contains("test"))
}

impl Module {
    /// `None` for a path from an inner module to the file's own items.
    fn seen_from_the_file(&self, mut path: ItemPath) -> Option<ItemPath> {
        let ups = path.iter().take(self.depth).take_while(|name| *name == "super").count();
        path.drain(..ups);
        (ups == 0 || path.first()? == "super").then_some(path)
    }

    fn import(&mut self, mut path: ItemPath, tree: &UseTree, is_reexport: bool) {
        let (name, alias) = match tree {
            UseTree::Path(step) => {
                path.push(step.ident.to_string());
                return self.import(path, &step.tree, is_reexport);
            }
            UseTree::Group(group) => {
                return group
                    .items
                    .iter()
                    .for_each(|tree| self.import(path.clone(), tree, is_reexport));
            }
            UseTree::Glob(_) => return,
            UseTree::Name(name) => (&name.ident, None),
            UseTree::Rename(rename) => (&rename.ident, Some(rename.rename.to_string())),
        };
        path.extend(Some(name.to_string()).filter(|name| name != "self"));
        let Some(path) = self.seen_from_the_file(path) else { return };
        self.aliases.extend(alias.or(path.last().cloned()).map(|alias| (alias, path.clone())));
        if !is_reexport {
            self.used.push(path);
        }
    }
}

impl Visit<'_> for Module {
    fn visit_item(&mut self, item: &Item) {
        match item {
            Item::Mod(module) if is_test(&module.attrs) => return,
            Item::Use(import) => {
                return self.import(
                    Vec::new(),
                    &import.tree,
                    !matches!(import.vis, Visibility::Inherited),
                );
            }
            Item::Struct(syn::ItemStruct { ident, .. })
            | Item::Enum(syn::ItemEnum { ident, .. })
            | Item::Trait(syn::ItemTrait { ident, .. })
            | Item::Type(syn::ItemType { ident, .. }) => self.types.push(ident.to_string()),
            _ => {}
        }
        let is_module = matches!(item, Item::Mod(_));
        self.depth += usize::from(is_module);
        visit::visit_item(self, item);
        self.depth -= usize::from(is_module);
    }

    fn visit_path(&mut self, path: &syn::Path) {
        let names = path.segments.iter().map(|segment| segment.ident.to_string());
        self.used.extend(self.seen_from_the_file(names.collect()));
        visit::visit_path(self, path);
    }
}
