//! A derive's input, with a struct seen as an enum of one variant.

use proc_macro2::{Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, Data, DeriveInput, Expr, Fields, GenericParam, Generics, Member, Type, parse_quote};

use crate::syntax::visit::{self, Visit};
use crate::syntax::{Key, Marking, continues_path, generated, marking, mentions, mentions_before, private, substitute};
use crate::twin::probe;

pub struct Model<'a> {
    pub input: &'a DeriveInput,
    pub key: Key,
    pub variants: Vec<Variant<'a>>,
    /// The type parameters that hold floats.
    pub active: Vec<&'a Ident>,
    /// Whether the type can be converted to its twin, which its use of generics may rule out.
    pub converts: bool,
    /// Whether it is a generated tangent. That is its own tangent, and its twin takes plain generic arguments.
    pub is_tangent: bool,
}

pub struct Variant<'a> {
    /// `None` for a struct.
    pub name: Option<&'a Ident>,
    pub shape: &'a Fields,
    pub fields: Vec<Field<'a>>,
    /// The function in `#[tangent(construct = ..)]`.
    pub constructor: Option<Expr>,
}

pub struct Field<'a> {
    pub source: &'a syn::Field,
    pub member: Member,
    /// With `Self` written out.
    pub ty: Type,
    pub kind: Kind,
    /// A variable for it.
    pub binding: Ident,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    NoDerivative,
    /// It has type parameters, and is differentiable if they are.
    Generic,
    /// It has type parameters, and also a reference, a function or a trait object.
    Opaque,
    /// rustc is asked.
    Concrete,
}

fn is_phantom(ty: &Type) -> bool {
    matches!(ty, Type::Path(path) if path.path.segments.last().is_some_and(|last| last.ident == "PhantomData"))
}

fn is_opaque(ty: &Type) -> bool {
    struct Search(bool);
    impl Visit<'_> for Search {
        fn visit_type(&mut self, ty: &Type) {
            self.0 |= matches!(ty, Type::Reference(_) | Type::FnPtr(_) | Type::TraitObject(_) | Type::Ptr(_));
            self.0 |= matches!(ty, Type::Path(path) if path.path.segments.iter().any(|part| part.ident == "BinaryHeap" || part.ident == "Weak"));
            visit::visit_type(self, ty);
        }
    }
    let mut search = Search(false);
    search.visit_type(ty);
    search.0
}

fn tangent_attributes(attributes: &[Attribute]) -> impl Iterator<Item = &Attribute> {
    attributes.iter().filter(|attribute| attribute.path().is_ident("tangent"))
}

fn constructor(attributes: &[Attribute]) -> syn::Result<Option<Expr>> {
    let mut constructor = None;
    for attribute in tangent_attributes(attributes) {
        attribute.parse_nested_meta(|option| {
            if !option.path.is_ident("construct") || constructor.is_some() {
                return Err(option.error("`#[tangent]` takes `construct = function`, once"));
            }
            constructor = Some(option.value()?.parse()?);
            Ok(())
        })?;
    }
    Ok(constructor)
}

fn refuse_constructor(attributes: &[Attribute]) -> syn::Result<()> {
    let advice = "put `#[tangent(construct = ..)]` on a struct, or on a variant of an enum";
    tangent_attributes(attributes).next().map_or(Ok(()), |attribute| Err(syn::Error::new_spanned(attribute, advice)))
}

impl<'a> Model<'a> {
    /// Every field of a tangent is differentiable, whatever its type looks like.
    pub fn of_tangent(input: &'a DeriveInput) -> syn::Result<Self> {
        let mut model = Model { active: Vec::new(), converts: true, is_tangent: true, ..Model::new(input)? };
        model.variants.iter_mut().flat_map(|variant| &mut variant.fields).for_each(|field| field.kind = Kind::Generic);
        Ok(model)
    }

    pub fn new(input: &'a DeriveInput) -> syn::Result<Self> {
        let shapes = match &input.data {
            Data::Struct(item) => vec![(None, &item.fields, &input.attrs)],
            Data::Enum(item) => {
                refuse_constructor(&input.attrs)?;
                item.variants.iter().map(|variant| (Some(&variant.ident), &variant.fields, &variant.attrs)).collect()
            }
            Data::Union(item) => {
                return Err(syn::Error::new(item.union_token.span, "a union cannot be `Differentiable`; use an enum"));
            }
        };
        let (name, (_, arguments, _)) = (&input.ident, input.generics.split_for_impl());
        let parameters: Vec<_> = input.generics.type_params().map(|parameter| &parameter.ident).collect();
        let field = |(index, (source, member)): (usize, (&'a syn::Field, Member))| {
            refuse_constructor(&source.attrs)?;
            let ty: Type =
                syn::parse2(substitute(&source.ty, &|word, _| (word == "Self").then(|| quote!(#name #arguments))))?;
            let kind = match marking(&source.attrs)? {
                Marking::NoDerivative => Kind::NoDerivative,
                _ if is_phantom(&ty) => Kind::NoDerivative,
                _ if !mentions(&ty, &|word| parameters.contains(&word)) => Kind::Concrete,
                _ if is_opaque(&ty) => Kind::Opaque,
                _ => Kind::Generic,
            };
            Ok(Field { source, member, ty, kind, binding: format_ident!("__field{index}") })
        };
        let variant = |(name, shape, attributes): (_, &'a Fields, &Vec<Attribute>)| {
            let fields = shape.iter().zip(shape.members()).enumerate().map(field).collect::<syn::Result<_>>()?;
            Ok(Variant { name, shape, fields, constructor: constructor(attributes)? })
        };
        let variants = shapes.into_iter().map(variant).collect::<syn::Result<Vec<_>>>()?;
        let mut model =
            Model { input, key: Key::of(name), variants, active: Vec::new(), converts: false, is_tangent: false };
        model.active =
            parameters.into_iter().filter(|name| model.uses(name, |field| field.kind == Kind::Generic)).collect();
        let is_kept = |field: &Field| field.kind != Kind::Generic && !is_phantom(&field.ty);
        model.converts = !model.projects() && !model.active.iter().any(|name| model.uses(name, is_kept));
        Ok(model)
    }

    pub fn fields(&self) -> impl Iterator<Item = &Field<'a>> {
        self.variants.iter().flat_map(|variant| &variant.fields)
    }

    pub fn uses(&self, parameter: &Ident, is_counted: impl Fn(&Field) -> bool) -> bool {
        self.fields().any(|field| is_counted(field) && mentions(&field.ty, &|word| word == parameter))
    }

    /// Whether a field has an associated type of a parameter, so that even the twin needs the bounds.
    pub fn projects(&self) -> bool {
        let is_parameter = |word: &Ident| self.input.generics.type_params().any(|parameter| parameter.ident == *word);
        self.fields().any(|field| {
            mentions_before(&field.ty, &|word, after| {
                is_parameter(word)
                    && (continues_path(after) || matches!(after, [TokenTree::Ident(next), ..] if next == "as"))
            })
        })
    }

    pub fn is_enum(&self) -> bool {
        matches!(self.input.data, Data::Enum(_))
    }

    /// The type parameters that stand in a field's value.
    pub fn stored(&self) -> impl Iterator<Item = &Ident> {
        let parameters = self.input.generics.type_params().map(|parameter| &parameter.ident);
        parameters.filter(|name| self.uses(name, |field| !is_phantom(&field.ty)))
    }

    pub fn tangent_name(&self) -> Ident {
        let suffix = if self.is_tangent { "" } else { "Tangent" };
        format_ident!("{}{}", self.input.ident, suffix, span = generated(self.input.ident.span()))
    }

    /// The suffix keeps a type such as `Mode` clear of the other generated names.
    pub fn twin_name(&self) -> Ident {
        format_ident!("__{}Twin", self.input.ident, span = Span::call_site())
    }

    /// The generic arguments, with each active parameter mapped.
    pub fn arguments(&self, active: impl Fn(&Ident) -> TokenStream) -> Vec<TokenStream> {
        let argument = |parameter: &GenericParam| match parameter {
            GenericParam::Lifetime(parameter) => parameter.lifetime.to_token_stream(),
            GenericParam::Type(parameter) if self.active.contains(&&parameter.ident) => active(&parameter.ident),
            GenericParam::Type(parameter) => parameter.ident.to_token_stream(),
            GenericParam::Const(parameter) => parameter.ident.to_token_stream(),
        };
        self.input.generics.params.iter().map(argument).collect()
    }

    /// The type's generics, with `bound` on each active parameter.
    pub fn generics_where(&self, bound: &TokenStream) -> Generics {
        let mut generics = self.input.generics.clone();
        let bounds = &mut generics.make_where_clause().predicates;
        self.active.iter().for_each(|name| bounds.push(parse_quote!(#name: #bound)));
        generics
    }

    /// A constant that says whether the field is differentiable.
    pub fn is_differentiable(&self, field: &Field) -> TokenStream {
        let is_length = |word: &Ident| self.input.generics.const_params().any(|parameter| parameter.ident == *word);
        match field.kind {
            Kind::Concrete => probe(&field.ty, &is_length, "DIFFERENTIABLE"),
            kind => (kind == Kind::Generic).into_token_stream(),
        }
    }

    /// The trait that has the field's tangent.
    pub fn tangent_of(&self, field: &Field) -> TokenStream {
        let (private, ty, is_differentiable) = (private(), &field.ty, self.is_differentiable(field));
        let ty = if self.is_tangent { quote!(_) } else { quote!(#ty) };
        quote!(<#ty as #private::Field<#is_differentiable>>)
    }
}

impl Field<'_> {
    /// Its name in a path or a printout.
    pub fn label(&self) -> String {
        self.member.to_token_stream().to_string().trim_start_matches("r#").to_owned()
    }

    /// Whether storing into it may drop a derivative.
    pub fn is_cut(&self) -> bool {
        self.kind == Kind::NoDerivative && !self.is_phantom() && !is_opaque(&self.ty)
    }

    pub fn is_phantom(&self) -> bool {
        is_phantom(&self.ty)
    }
}

impl<'a> Variant<'a> {
    /// This variant of the type `owner`, with `each` of `fields`. It is a pattern or an expression, for any shape.
    pub fn of<'f>(
        &self,
        owner: impl ToTokens,
        fields: impl IntoIterator<Item = &'f Field<'a>>,
        mut each: impl FnMut(&Field) -> TokenStream,
    ) -> TokenStream
    where
        'a: 'f,
    {
        let name = self.name.map(crate::syntax::respanned).into_iter();
        let fields = fields.into_iter().map(|field| {
            let (member, value) = (crate::syntax::respanned(&field.member), each(field));
            quote!(#member: #value)
        });
        quote!(#owner #(::#name)* { #(#fields),* })
    }

    /// Binds each field to its variable.
    pub fn pattern(&self, owner: impl ToTokens) -> TokenStream {
        self.of(owner, &self.fields, |field| field.binding.to_token_stream())
    }

    /// The fields' declarations in this variant's shape, given each one's type.
    pub fn declaration<'f>(&self, fields: impl IntoIterator<Item = (&'f Field<'a>, TokenStream)>) -> TokenStream
    where
        'a: 'f,
    {
        let fields = fields.into_iter().map(|(field, ty)| {
            let docs = field.source.attrs.iter().filter(|attribute| attribute.path().is_ident("doc"));
            let (visibility, name) = (&field.source.vis, field.source.ident.iter());
            let head = crate::syntax::respanned(quote!(#visibility #(#name:)*));
            quote!(#(#docs)* #head #ty)
        });
        match self.shape {
            Fields::Named(_) => quote!({ #(#fields),* }),
            Fields::Unnamed(_) => quote!((#(#fields),*)),
            Fields::Unit => quote!(),
        }
    }
}
