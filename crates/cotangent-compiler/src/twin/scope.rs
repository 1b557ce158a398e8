//! What the macro can see of the names around an item: the enclosing module of a unit, and blocks with items.

use std::collections::HashMap;
use std::rc::Rc;

use proc_macro2::Ident;
use syn::{Item, ItemMacro, ItemType, Member, Path, UseTree};

use super::Rewriter;
use super::statics::holds_code;
use super::types::float;
use crate::syntax::has_no_derivative;
use crate::syntax::names::{is_capitalised, text};

/// What a variable holds.
#[derive(Clone, Copy, PartialEq)]
pub enum Binding {
    /// A twin value.
    Twin,
    /// Part of some other value, which may be plain data.
    Part,
    /// A twin value whose type rustc may not know yet, so that it cannot be probed.
    Open,
    /// A float that no input has to reach, and that is lifted wherever it is read.
    Plain,
    /// A `#[no_derivative]` parameter.
    NoDerivative,
    /// A variable of the twin at this level around a nested derivative.
    Outer(usize),
}

pub enum Declaration {
    Import(Path),
    Alias(Box<ItemType>),
    Enum(Vec<Ident>),
    /// A struct or a trait.
    Type,
    /// A constant whose type is written as a float's.
    Float,
    /// A constant or a static with functions in it.
    Code,
    Other,
}

#[derive(Default)]
struct Layer {
    declarations: HashMap<String, Declaration>,
    /// The enums whose variants are all imported.
    globbed: Vec<Path>,
    macros: Vec<ItemMacro>,
    /// The `#[no_derivative]` fields of its structs.
    cut_fields: Vec<Member>,
    /// The path from this module to the list of twins of the outermost annotated one, which may be itself.
    twins: Option<Path>,
    /// Whether `self::` reaches its names.
    is_module: bool,
    /// Whether it is a block of a twin.
    is_block: bool,
}

#[derive(Clone, Default)]
pub struct Scope(Vec<Rc<Layer>>);

impl Scope {
    pub fn with<'a>(&self, items: impl IntoIterator<Item = &'a Item>) -> Scope {
        Scope(self.0.iter().cloned().chain([Rc::new(Layer::of(items))]).collect())
    }

    pub fn for_block<'a>(&self, items: impl IntoIterator<Item = &'a Item>) -> Scope {
        Scope(self.0.iter().cloned().chain([Rc::new(Layer { is_block: true, ..Layer::of(items) })]).collect())
    }

    pub fn is_block(&self) -> bool {
        self.0.last().is_some_and(|layer| layer.is_block)
    }

    /// The scope of a module with `items` inside this one, of which it sees only the macros.
    pub fn for_module(&self, items: &[Item], twins: Option<Path>) -> Scope {
        let macros = self.0.iter().flat_map(|layer| layer.macros.iter().cloned()).collect();
        let outer = Layer { macros, ..Layer::default() };
        Scope(vec![Rc::new(outer), Rc::new(Layer { is_module: true, twins, ..Layer::of(items) })])
    }

    /// The path to the list of twins from a module that is declared here.
    pub fn twins_from_child(&self) -> Option<Path> {
        let twins = self.0.last()?.twins.as_ref()?;
        Some(syn::parse_quote!(super::#twins))
    }

    pub fn module_declares(&self, name: &Ident) -> bool {
        let name = text(name);
        self.0.iter().rfind(|layer| layer.declarations.contains_key(&name)).is_some_and(|layer| layer.is_module)
    }

    pub fn declaration(&self, name: &Ident) -> Option<&Declaration> {
        let name = text(name);
        self.0.iter().rev().find_map(|layer| layer.declarations.get(&name))
    }

    pub fn declares_type(&self, name: &Ident) -> bool {
        matches!(self.declaration(name), Some(Declaration::Alias(_) | Declaration::Enum(_) | Declaration::Type))
    }

    pub fn cuts(&self, field: &Member) -> bool {
        self.0.iter().any(|layer| layer.cut_fields.contains(field))
    }

    pub fn macro_named(&self, name: &Ident) -> Option<&ItemMacro> {
        self.macros().filter(|definition| definition.ident.as_ref() == Some(name)).last()
    }

    pub fn macros(&self) -> impl Iterator<Item = &ItemMacro> {
        self.0.iter().flat_map(|layer| &layer.macros)
    }

    /// `path` with an imported first segment written out.
    pub fn in_full(&self, path: &Path) -> Path {
        let first = &path.segments[0];
        let Some(Declaration::Import(import)) = self.declaration(&first.ident) else { return path.clone() };
        let mut full = import.clone();
        full.segments.last_mut().expect("an import has a name").arguments = first.arguments.clone();
        full.segments.extend(path.segments.iter().skip(1).cloned());
        full
    }

    /// Whether `path` is a variant of an enum in sight, however much it looks like a constant.
    pub fn declares_variant(&self, path: &Path) -> bool {
        let [parent, name] = path.segments.iter().collect::<Vec<_>>()[..] else { return false };
        matches!(self.declaration(&parent.ident), Some(Declaration::Enum(variants)) if variants.contains(&name.ident))
    }

    /// `Enum::Variant`, if `path` is a variant imported on its own.
    pub fn variant(&self, path: &Path) -> Option<Path> {
        let name = path.get_ident()?;
        if self.declaration(name).is_some() {
            let full = self.in_full(path);
            return full
                .segments
                .iter()
                .nth_back(1)
                .is_some_and(|parent| is_capitalised(&parent.ident))
                .then_some(full);
        }
        let has_it = |parent: &&Path| match parent.get_ident().and_then(|parent| self.declaration(parent)) {
            Some(Declaration::Enum(variants)) => variants.contains(name),
            _ => true,
        };
        let parent = self.0.iter().rev().flat_map(|layer| &layer.globbed).find(has_it)?;
        Some(syn::parse_quote!(#parent::#name))
    }
}

impl Layer {
    fn of<'a>(items: impl IntoIterator<Item = &'a Item>) -> Layer {
        let (mut layer, items) = (Layer::default(), Vec::from_iter(items));
        let functions = items.iter().filter_map(|item| match item {
            Item::Fn(function) => Some(&function.sig.ident),
            _ => None,
        });
        let functions: Vec<_> = functions.collect();
        for item in items {
            let (name, declaration) = match item {
                Item::Use(import) => {
                    layer.import(
                        &import.tree,
                        Path { leading_colon: import.leading_colon, segments: Default::default() },
                    );
                    continue;
                }
                Item::Macro(definition) if definition.ident.is_some() => {
                    layer.macros.push(definition.clone());
                    continue;
                }
                Item::Type(alias) => (&alias.ident, Declaration::Alias(Box::new(alias.clone()))),
                Item::Enum(item) => (
                    &item.ident,
                    Declaration::Enum(item.variants.iter().map(|variant| variant.ident.clone()).collect()),
                ),
                Item::Struct(item) => {
                    let fields = item.fields.iter().zip(item.fields.members());
                    layer
                        .cut_fields
                        .extend(fields.filter(|(field, _)| has_no_derivative(&field.attrs)).map(|(_, member)| member));
                    (&item.ident, Declaration::Type)
                }
                Item::Trait(item) => (&item.ident, Declaration::Type),
                Item::Fn(item) => (&item.sig.ident, Declaration::Other),
                Item::Const(item) if holds_code(&item.ty, &item.expr, &functions) => (&item.ident, Declaration::Code),
                Item::Static(item)
                    if matches!(item.mutability, syn::StaticMutability::None)
                        && holds_code(&item.ty, &item.expr, &functions) =>
                {
                    (&item.ident, Declaration::Code)
                }
                Item::Const(item) if float(&item.ty).is_some() => (&item.ident, Declaration::Float),
                Item::Const(item) => (&item.ident, Declaration::Other),
                _ => continue,
            };
            // Two declarations of one name are alternatives under `cfg`, and neither can be relied on.
            layer.declarations.entry(text(name)).and_modify(|first| *first = Declaration::Other).or_insert(declaration);
        }
        layer
    }

    fn import(&mut self, tree: &UseTree, mut path: Path) {
        let (imported, name) = match tree {
            UseTree::Path(step) => {
                path.segments.push(step.ident.clone().into());
                return self.import(&step.tree, path);
            }
            UseTree::Group(group) => return group.items.iter().for_each(|tree| self.import(tree, path.clone())),
            UseTree::Glob(_) => {
                let is_enum = path.segments.last().is_some_and(|last| is_capitalised(&last.ident));
                return self.globbed.extend(is_enum.then_some(path));
            }
            UseTree::Name(name) => (&name.ident, &name.ident),
            UseTree::Rename(rename) => (&rename.ident, &rename.rename),
        };
        if imported != "self" {
            path.segments.push(imported.clone().into());
        }
        let Some(last) = path.segments.last() else { return };
        let name = text(if name == "self" { &last.ident } else { name });
        self.declarations
            .entry(name)
            .and_modify(|first| *first = Declaration::Other)
            .or_insert(Declaration::Import(path));
    }
}

impl Rewriter {
    pub(super) fn binding(&self, name: &Ident) -> Option<Binding> {
        let name = text(name);
        self.locals.iter().rev().find(|(local, _)| *local == name).map(|&(_, binding)| binding)
    }

    /// Runs `rewrite`, and then forgets the variables that it bound.
    pub(super) fn scoped<R>(&mut self, rewrite: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.locals.len();
        let result = rewrite(self);
        self.locals.truncate(outer);
        result
    }

    /// Runs `rewrite` on a function, and then forgets its generics too.
    pub(super) fn in_function<R>(&mut self, rewrite: impl FnOnce(&mut Self) -> R) -> R {
        let outer = (self.generics.clone(), self.lengths.clone());
        let result = self.scoped(rewrite);
        (self.generics, self.lengths) = outer;
        result
    }

    /// Runs `rewrite` on code that exists only under the `cfg`s among `attributes`.
    pub(super) fn configured<R>(&mut self, attributes: &[syn::Attribute], rewrite: impl FnOnce(&mut Self) -> R) -> R {
        let outer = self.cfgs.len();
        self.cfgs.extend(crate::syntax::cfgs(attributes));
        let result = rewrite(self);
        self.cfgs.truncate(outer);
        result
    }
}
